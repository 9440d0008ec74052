// Keys such as at::date or date_trunc('hour', at), which are costly and the same for most pages.
#pragma once

#include <optional>

#include "pg/bridge/nodes.h"
#include "pg/generic/batch.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace sketch::pg {

// Truncating never puts two times out of order. So if the earliest and the latest of some rows
// truncate alike, they all do.
struct Truncation {
  // Gives nothing unless the expression depends on the row only through one such call.
  static std::optional<Truncation> within(MayRaise, Expr* expression, PlanState* node);

  // True if every row surely has one result. The context's row is used for the two trials.
  bool is_same_for_all(MayRaise, const Column& times, size_t rows, ExprContext* context) const;

  ExprState* call;
  AttrNumber column;
  bool uses_time_zone;
};

}  // namespace sketch::pg
