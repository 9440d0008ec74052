// A condition that compares an integer, date or time column with a value that is fixed for the
// scan.
#pragma once

#include <optional>

#include "pg/planner/nodes.h"
#include "pg/scan/page_reader.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace sketch::pg {

// No row can make it fail, so it is tested on a whole page in a loop of its own.
class Comparison {
 public:
  // Gives nothing for any other condition.
  static std::optional<Comparison> of(MayRaise, Expr* condition, PlanState* node);

  AttrNumber column() const { return column_; }
  // The other side may depend on a parameter that a rescan has changed.
  void forget_bound() { has_bound_ = false; }
  // Drops the rows of the page that don't pass.
  void apply(PageReader& page, ExprContext* context);

 private:
  void find_bound(MayRaise, ExprContext* context);

  AttrNumber column_;
  StrategyNumber strategy_;
  ExprState* other_side_;
  int16 other_length_;
  bool has_bound_;
  // The values that pass. There are none if the least is above the greatest.
  int64 least_;
  int64 greatest_;
};

}  // namespace sketch::pg
