// SketchIndexScan: the batched scan, with summaries in place of the pages that they stand for.
#pragma once

#include "pg/scan/node.h"

namespace sketch::pg {

extern const CustomScanMethods kIndexScanMethods;

}  // namespace sketch::pg
