#include "pg/shards/citus_limits.h"

#include <algorithm>

#include "pg/planner/aggregates.h"
#include "pg/planner/built_in.h"

extern "C" {
#include <catalog/pg_type.h>
#include <rewrite/rewriteManip.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

// From PostgreSQL 18, a key is written as a column of the grouping step.
bool is_computed([[maybe_unused]] const Scope* scope, const Node* key) {
#if PG_VERSION_NUM >= 180000
  if (IsA(key, Var) && scope->table_of(as<Var>(key))->rtekind == RTE_GROUP) {
    key = as<Placed>(linitial(sources_of(as<Var>(key), scope)))->node;
  }
#endif
  return !IsA(key, Var);
}

bool has_outside_aggregates(const Node* expression, const Node* wanted) {
  if (expression == nullptr || IsA(expression, Aggref)) {
    return false;
  }
  bool has = equal(expression, wanted);
  for (const Node* child : Each<Node>(children_of(expression))) {
    has = has || has_outside_aggregates(child, wanted);
  }
  return has;
}

// Before Citus 15, a worker is then asked for the key's columns, by which it has not grouped.
bool mixes_a_computed_key_with_an_aggregate(const Scope* scope) {
  const Query* query = scope->query;
  List* mixed = list_of({query->havingQual});
  for (Node* column : Each<Node>(query->targetList)) {
    if (contain_aggs_of_level(column, 0) || contain_windowfuncs(column)) {
      mixed = lappend(mixed, column);
    }
  }
  bool does = false;
  for (const Node* key :
       Each<Node>(get_sortgrouplist_exprs(query->groupClause, query->targetList))) {
    does = does || (is_computed(scope, key) && has_outside_aggregates(as(mixed), key));
  }
  return does;
}

// Citus may find no way to merge such an aggregate, as with the max of an array or an enum.
bool is_polymorphic_neighbour(const Node* node) {
  if (!IsA(node, Aggref) || description_of(as<Aggref>(node)) != nullptr ||
      calls_built_in(node, {"array_agg", "json_agg", "jsonb_agg"})) {
    return false;
  }
  Oid* types = nullptr;
  int count = 0;
  get_func_signature(as<Aggref>(node)->aggfnoid, &types, &count);
  return std::any_of(types, types + count, [](Oid type) { return IsPolymorphicType(type); });
}

}  // namespace

bool citus_can_split(const Scope* scope) {
  const Query* query = scope->query;
  return !any_node(list_of({query->targetList, query->havingQual}), is_polymorphic_neighbour) &&
         !mixes_a_computed_key_with_an_aggregate(scope);
}

void drop_order_of_one_row(Query* query) {
  if (query->groupClause == NIL && query->groupingSets == NIL && !query->hasTargetSRFs) {
    query->sortClause = query->distinctClause = NIL;
    query->hasDistinctOn = false;
    query->limitOption = LIMIT_OPTION_COUNT;
  }
}

}  // namespace sketch::pg
