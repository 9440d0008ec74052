// SketchScan: the batched scan of every page of a table.
#pragma once

#include "pg/scan/node.h"

namespace sketch::pg {

extern const CustomScanMethods kScanMethods;

}  // namespace sketch::pg
