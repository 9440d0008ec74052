#include "pg/scan/comparison.h"

#include "core/base/vectorized.h"
#include "pg/items/canonical.h"
#include "pg/planner/built_in.h"
#include "pg/scan/time_zone.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
}

namespace sketch::pg {
namespace {

bool is_integer(Oid type) { return type == INT2OID || type == INT4OID || type == INT8OID; }

bool have_one_unit(Oid a, Oid b) {
  return (is_integer(a) && is_integer(b)) || (a == b && (a == TIMEOID || has_a_date(a)));
}

}  // namespace

bool Comparison::Range::has_any(std::span<const Datum> values) const {
  uint64_t found = 0;
  if (least <= greatest) {
    vectorized([&, range = *this] {
      for (const Datum value : values) {
        found |= static_cast<uint64_t>(range.has(value));
      }
    });
  }
  return found != 0;
}

std::optional<Comparison> Comparison::of(MayRaise, Expr* condition, PlanState* node) {
  const auto* call = as<OpExpr>(condition);
  if (!IsA(condition, OpExpr) || list_length(call->args) != 2 ||
      call->opno >= FirstNormalObjectId) {
    return std::nullopt;
  }
  const bool is_reversed = !contain_var_clause(as(linitial(call->args)));
  auto* column = as<Expr>(list_nth(call->args, is_reversed ? 1 : 0));
  auto* bound = as<Expr>(list_nth(call->args, is_reversed ? 0 : 1));
  Comparison comparison;
  const Oid column_type = comparison.column_type_ = exprType(as(column));
  const Oid bound_type = comparison.bound_type_ = exprType(as(bound));
  const bool has_known_types =
      have_one_unit(column_type, bound_type) || (has_a_date(column_type) && has_a_date(bound_type));
  if (!has_known_types || !IsA(without_relabeling(column), Var) || contain_var_clause(as(bound)) ||
      may_have_effects(bound)) {
    return std::nullopt;
  }
  const Oid family = lookup_type_cache(column_type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
  const int strategy = get_op_opfamily_strategy(call->opno, family);
  if (strategy == InvalidStrategy) {
    return std::nullopt;
  }
  // The five strategies run from "less" to "greater", so reversing the sides mirrors them.
  comparison.strategy_ =
      is_reversed ? BTLessStrategyNumber + BTGreaterStrategyNumber - strategy : strategy;
  comparison.bound_ = ExecInitExpr(bound, node);
  return comparison;
}

Comparison::Ranges Comparison::ranges(MayRaise raise, ExprContext* context) {
  if (!ranges_) {
    bool is_null = false;
    const Datum bound = ExecEvalExprSwitchContext(bound_, context, &is_null);
    ranges_ = is_null ? Ranges()
                      : ranges_for(raise, signed_value(bound, 64 - 8 * get_typlen(bound_type_)));
  }
  return *ranges_;
}

Comparison::Ranges Comparison::ranges_for(MayRaise raise, int64 bound) const {
  Ranges ranges;
  if (have_one_unit(column_type_, bound_type_)) {
    const int excluded = strategy_ == BTLessStrategyNumber      ? -1
                         : strategy_ == BTGreaterStrategyNumber ? 1
                                                                : 0;
    if (__builtin_add_overflow(bound, excluded, &bound)) {
      return ranges;
    }
    ranges.possible = {bound, bound};
  } else {
    ranges.possible = ranges.doubtful = values_near(raise, bound);
  }
  if (strategy_ < BTEqualStrategyNumber) {
    ranges.possible.least = PG_INT64_MIN;
  } else if (strategy_ > BTEqualStrategyNumber) {
    ranges.possible.greatest = PG_INT64_MAX;
  }
  return ranges;
}

// The column's values below this range are earlier than the bound, and those above it are later.
Comparison::Range Comparison::values_near(MayRaise raise, int64 bound) const {
  if (is_far(bound_type_, bound, bound)) {
    return {PG_INT64_MIN, PG_INT64_MAX};
  }
  const Timestamp time = bound_type_ == DATEOID ? bound * USECS_PER_DAY : bound;
  Range near{time, time};
  if (column_type_ == TIMESTAMPTZOID || bound_type_ == TIMESTAMPTZOID) {
    // No time zone is more than a week from UTC, so only the offsets of the weeks around the bound
    // can decide a comparison.
    constexpr int64 kReach = 16 * USECS_PER_DAY;
    const Offsets offsets = offsets_between(raise, time - kReach, time + kReach);
    near = bound_type_ == TIMESTAMPTZOID ? Range{time + offsets.least, time + offsets.greatest}
                                         : Range{time - offsets.greatest, time - offsets.least};
  }
  // Dividing rounds towards zero, which may widen the range of days but never leaves out a day
  // within it.
  return column_type_ == DATEOID ? Range{near.least / USECS_PER_DAY, near.greatest / USECS_PER_DAY}
                                 : near;
}

}  // namespace sketch::pg
