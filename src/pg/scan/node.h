// The batched scan, as the executor sees it: a custom scan that gives partial aggregates.
//
// The plan's custom_scan_tlist has the node's own columns, and then its conditions. A column with a
// sort-group reference is a key, an Aggref is an aggregate, and any other is carried along from the
// group's first row. custom_exprs has the conditions too, so that the planner sees their
// parameters.
#pragma once

#include "pg/planner/nodes.h"

extern "C" {
#include <nodes/extensible.h>
}

namespace sketch::pg {

constexpr const char* kScanName = "SketchScan";

extern const CustomScanMethods kScanMethods;

// When its groups take more than this, the node passes them on and starts afresh.
size_t group_memory_limit();

}  // namespace sketch::pg
