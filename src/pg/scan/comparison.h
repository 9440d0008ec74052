// A condition that compares an integer, date or time column with a value that is fixed for the
// scan.
#pragma once

#include <optional>
#include <span>

#include "pg/bridge/nodes.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace sketch::pg {

// No row can make it fail, and the values that pass are a range of integers.
class Comparison {
 public:
  // Both ends are included.
  struct Range {
    bool has(Datum datum) const {
      const auto value = static_cast<int64>(datum);
      return (static_cast<unsigned>(value >= least) & static_cast<unsigned>(value <= greatest)) !=
             0;
    }

    bool has_any(std::span<const Datum> values) const;

    int64 least = 1;
    int64 greatest = 0;
  };

  struct Ranges {
    // No value outside it passes.
    Range possible;
    // The server must decide these, which are close to a bound of another type. The rest pass.
    Range doubtful;
  };

  // Gives nothing for any other condition.
  static std::optional<Comparison> of(MayRaise, Expr* condition, PlanState* node);

  // The bound is worked out at the first call, as an index scan would do.
  Ranges ranges(MayRaise, ExprContext* context);
  // The bound may depend on a parameter that a rescan has changed.
  void forget_bound() { ranges_.reset(); }

 private:
  Ranges ranges_for(MayRaise, int64 bound) const;
  Range values_near(MayRaise, int64 bound) const;

  Oid column_type_ = InvalidOid;
  Oid bound_type_ = InvalidOid;
  StrategyNumber strategy_ = InvalidStrategy;
  ExprState* bound_ = nullptr;
  std::optional<Ranges> ranges_;
};

}  // namespace sketch::pg
