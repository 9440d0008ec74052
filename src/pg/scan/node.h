// The batched scan, as the executor sees it: a custom scan that gives partial aggregates.
#pragma once

#include "pg/scan/plan.h"
#include "pg/scan/source.h"
#include "pg/scan/trial.h"

extern "C" {
#include <nodes/extensible.h>
}

namespace sketch::pg {

// What a source of pages is made from.
struct ScanParts {
  Arena* arena;
  ScanState& scan;
  const ScanPlan& plan;
  PageReader& page;
  // Null for a scan with no keys.
  Trial* trial;
};

using MakeSource = PageSource* (*)(const ScanParts&);

CustomExecMethods execution_methods(const char* name);
Node* create_scan_state(const CustomExecMethods& methods, MakeSource make_source);

// The node that reads its pages from a Source, and that EXPLAIN calls Source::kName.
template <class Source>
CustomScanMethods scan_methods_of() {
  return {Source::kName, [](CustomScan* /*plan*/) {
            static const CustomExecMethods methods = execution_methods(Source::kName);
            return create_scan_state(methods, [](const ScanParts& parts) -> PageSource* {
              return create<Source>(parts.arena, parts);
            });
          }};
}

}  // namespace sketch::pg
