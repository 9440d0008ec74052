// Whether a value of postgresql-hll keeps its count when it is imported.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

struct CountChange {
  // It is NaN where postgresql-hll's registers are too full for it to count.
  double before;
  double after;
  bool was_exact;
};

// Gives nothing if an exact count stays exact and the same, or if an estimate moves by no more than
// three standard errors. `imported` must have come from `value`, and be settled.
std::optional<CountChange> count_change(Bytes value, const Hll& imported);

}  // namespace sketch::hll
