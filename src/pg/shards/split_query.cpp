#include "pg/shards/split_query.h"

#include "pg/paths/columns.h"
#include "pg/planner/expressions.h"
#include "pg/shards/split.h"

extern "C" {
#include <access/transam.h>
#include <optimizer/cost.h>
#include <optimizer/prep.h>
#include <optimizer/tlist.h>
}

namespace sketch::pg {
namespace {

// postgres_fdw sends all the keys that were written, even those that the planner knows to be
// needless.
PathTarget* written_keys(const PlannerInfo* root) {
  PathTarget* keys = create_empty_pathtarget();
  for (SortGroupClause* key : Each<SortGroupClause>(root->parse->groupClause)) {
    add_column_to_pathtarget(keys, as<Expr>(get_sortgroupclause_expr(key, root->processed_tlist)),
                             key->tleSortGroupRef);
  }
  return keys;
}

// The executor wants the calls of one Agg node numbered from 0, with no gaps.
AggClauseCosts number_calls_in(const PlannerInfo* root, List* expressions) {
  PlannerInfo alone = *root;
  alone.agginfos = alone.aggtransinfos = NIL;
  preprocess_aggrefs(&alone, as(expressions));
  AggClauseCosts costs{};
  get_agg_clause_costs(&alone, AGGSPLIT_SIMPLE, &costs);
  return costs;
}

List* parts_in(List* merged) {
  List* parts = NIL;
  for (Node* each : Each<Node>(pull_var_clause(as(merged), PVC_INCLUDE_AGGREGATES))) {
    parts = lappend(parts, input_of(as<Aggref>(each)));
  }
  return parts;
}

}  // namespace

std::optional<SplitQuery> split_query(MayRaise raise, PlannerInfo* root, const RelOptInfo& grouped,
                                      Node* having) {
  if (root->parse->groupingSets != NIL) {
    return std::nullopt;
  }
  PathTarget* keys = written_keys(root);
  SplitQuery split{};
  split.columns = with_columns_for(root, keys, list_of({having, grouped.reltarget->exprs}));
  split.merged = copy_pathtarget(keys);
  List* merged = NIL;
  for (const auto* call :
       Each<Aggref>(list_copy_tail(split.columns->exprs, list_length(keys->exprs)))) {
    Expr* value = !IsA(call, Aggref)                     ? nullptr
                  : call->aggfnoid < FirstNormalObjectId ? split_built_in_call(raise, call)
                                                         : split_own_call(raise, call, union_over);
    if (value == nullptr) {
      return std::nullopt;
    }
    merged = lappend(merged, value);
    add_column_to_pathtarget(split.merged, value, 0);
  }
  List* parts = parts_in(merged);
  split.part_costs = number_calls_in(root, parts);
  split.merging_costs = number_calls_in(root, merged);
  split.parts = with_columns_for(root, keys, parts);
  set_pathtarget_cost_width(root, split.merged);
  return split;
}

}  // namespace sketch::pg
