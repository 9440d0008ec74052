#include "pg/planner/probe_condition.h"

#include "pg/planner/aggregates.h"
#include "pg/planner/built_in.h"

namespace sketch::pg {

std::optional<ProbeCondition> ProbeCondition::of(Expr* condition) {
  const bool is_negated = is_notclause(condition);
  auto* call = as<FuncExpr>(is_negated ? get_notclausearg(condition) : condition);
  if (!IsA(call, FuncExpr) || list_length(call->args) != 2) {
    return std::nullopt;
  }
  const PGFunction address = address_of(call->funcid);
  const ProbeCondition found{
      call, OwnProbe::find([&](const OwnProbe& each) { return each.function == address; }),
      is_negated};
  const bool fits = found.probe != nullptr && !contain_var_clause(as(found.sketch())) &&
                    !may_have_effects(found.sketch()) &&
                    IsA(without_relabeling(as<Expr>(lsecond(call->args))), Var);
  return fits ? std::optional(found) : std::nullopt;
}

}  // namespace sketch::pg
