// The batched scan, as the executor sees it: a custom scan that gives partial aggregates.
#pragma once

#include "pg/bridge/nodes.h"

extern "C" {
#include <nodes/extensible.h>
}

namespace sketch::pg {

constexpr const char* kScanName = "SketchScan";

extern const CustomScanMethods kScanMethods;

}  // namespace sketch::pg
