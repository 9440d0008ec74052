// sum_ops: an index column that serves count, sum, avg, min and max of integers and numeric.
#pragma once

#include "pg/generic/measure.h"

namespace sketch::pg {

Measure* make_sums(Arena* arena, const IndexClass::Input& input);

}  // namespace sketch::pg
