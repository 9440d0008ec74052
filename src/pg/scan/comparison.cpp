#include "pg/scan/comparison.h"

#include "pg/items/canonical.h"

extern "C" {
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <optimizer/clauses.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
}

namespace sketch::pg {
namespace {

bool is_integer(Oid type) { return type == INT2OID || type == INT4OID || type == INT8OID; }

bool compare_as_integers(Oid a, Oid b) {
  const bool is_time = a == DATEOID || a == TIMEOID || a == TIMESTAMPOID || a == TIMESTAMPTZOID;
  return (is_integer(a) && is_integer(b)) || (is_time && a == b);
}

// It is worked out once, as an index scan would do.
bool is_fixed_for_the_scan(MayRaise, Node* expression) {
  return !contain_var_clause(expression) && !contain_volatile_functions(expression) &&
         !contain_subplans(expression);
}

}  // namespace

std::optional<Comparison> Comparison::of(MayRaise raise, Expr* condition, PlanState* node) {
  const auto* call = as<OpExpr>(condition);
  if (!IsA(condition, OpExpr) || list_length(call->args) != 2) {
    return std::nullopt;
  }
  const bool is_reversed = !IsA(linitial(call->args), Var);
  const auto* column = as<Var>(list_nth(call->args, is_reversed ? 1 : 0));
  Node* other = as(list_nth(call->args, is_reversed ? 0 : 1));
  if (!IsA(column, Var) || !compare_as_integers(column->vartype, exprType(other)) ||
      !is_fixed_for_the_scan(raise, other)) {
    return std::nullopt;
  }
  const Oid family = lookup_type_cache(column->vartype, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
  const int strategy = get_op_opfamily_strategy(call->opno, family);
  if (strategy == InvalidStrategy) {
    return std::nullopt;
  }
  Comparison comparison{};
  comparison.column_ = column->varattno;
  // The five strategies run from "less" to "greater", so reversing the sides mirrors them.
  comparison.strategy_ =
      is_reversed ? BTLessStrategyNumber + BTGreaterStrategyNumber - strategy : strategy;
  comparison.other_side_ = ExecInitExpr(as<Expr>(other), node);
  comparison.other_length_ = get_typlen(exprType(other));
  return comparison;
}

void Comparison::find_bound(MayRaise, ExprContext* context) {
  bool is_null = false;
  const int64 bound = signed_value(ExecEvalExprSwitchContext(other_side_, context, &is_null),
                                   64 - 8 * other_length_);
  const int excluded = strategy_ == BTLessStrategyNumber      ? -1
                       : strategy_ == BTGreaterStrategyNumber ? 1
                                                              : 0;
  int64 edge = 0;
  const bool passes_none = is_null || __builtin_add_overflow(bound, excluded, &edge);
  least_ = passes_none ? 1 : strategy_ < BTEqualStrategyNumber ? PG_INT64_MIN : edge;
  greatest_ = passes_none ? 0 : strategy_ > BTEqualStrategyNumber ? PG_INT64_MAX : edge;
  has_bound_ = true;
}

void Comparison::apply(PageReader& page, ExprContext* context) {
  if (page.rows() == 0) {
    return;
  }
  if (!has_bound_) {
    server([&](MayRaise raise) { find_bound(raise, context); });
  }
  page.read_through(column_);
  const Column& column = page.column(column_);
  const auto passes = [&, least = least_, greatest = greatest_](size_t row) {
    const auto value = static_cast<int64>(column.values[row]);
    return static_cast<unsigned>(value >= least) & static_cast<unsigned>(value <= greatest) &
           static_cast<unsigned>(!column.nulls[row]);
  };
  std::array<uint16_t, kBatchRows> kept;  // NOLINT(*-member-init): filled just below
  size_t count = 0;
  for (size_t row = 0, rows = page.rows(); row < rows; ++row) {
    kept[count] = row;
    count += passes(row);
  }
  page.keep(std::span(kept).first(count));
}

}  // namespace sketch::pg
