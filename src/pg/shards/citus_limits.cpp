#include "pg/shards/citus_limits.h"

#include <algorithm>

#include "pg/planner/aggregates.h"
#include "pg/shards/disguise.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <optimizer/tlist.h>
#include <rewrite/rewriteManip.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

bool occurs_outside_aggregates(const Node* wanted, const Node* expression) {
  if (expression == nullptr || IsA(expression, Aggref)) {
    return false;
  }
  return equal(expression, wanted) || any_in<Node>(children_of(expression), [&](const Node* child) {
           return occurs_outside_aggregates(wanted, child);
         });
}

// For such an expression, Citus 13 and 14 ask a worker for columns by which it has not grouped.
// A key counts as computed if a view or a join computes it.
bool mixes_a_computed_key_with_an_aggregate(const Scope* scope) {
  const Query* query = scope->query;
  List* mixed = list_of({query->havingQual});
  for (Node* column : Each<Node>(query->targetList)) {
    if (contain_aggs_of_level(column, 0) || contain_windowfuncs(column)) {
      mixed = lappend(mixed, column);
    }
  }
  const List* keys = get_sortgrouplist_exprs(query->groupClause, query->targetList);
  return any_in<Node>(keys, [&](const Node* key) {
    return table_column_behind(key, scope) == nullptr && occurs_outside_aggregates(key, as(mixed));
  });
}

// Citus fails to split these: one with ORDER BY, one with DISTINCT and a subquery, another
// extension's that needs a collation, and many that take any type, such as the max of an array.
bool is_troublesome_aggregate(const Node* node) {
  const auto* call = as<Aggref>(node);
  if (!IsA(node, Aggref) || description_of(call) != nullptr || is_disguised(call)) {
    return false;
  }
  if (call->aggorder != NIL || (call->aggdistinct != NIL && checkExprHasSubLink(as(call))) ||
      (call->aggfnoid >= FirstNormalObjectId && OidIsValid(call->inputcollid))) {
    return true;
  }
  Oid* types = nullptr;
  int count = 0;
  get_func_signature(call->aggfnoid, &types, &count);
  return std::any_of(types, types + count, [](Oid type) { return IsPolymorphicType(type); });
}

// Without its ORDER BY, such a query would be printed as one that aggregates nothing.
bool aggregates_only_to_sort(const Query* query) {
  return query->groupClause == NIL && query->havingQual == nullptr &&
         !any_in<TargetEntry>(query->targetList, [](const TargetEntry* column) {
           return !column->resjunk && contain_aggs_of_level(as(column), 0);
         });
}

}  // namespace

bool citus_can_split(const Scope* scope) {
  const Query* query = scope->query;
  // Citus would have the workers sort by all the keys, so that no groups tie.
  const bool keeps_ties = query->groupClause != NIL && query->limitOption == LIMIT_OPTION_WITH_TIES;
  return !keeps_ties && !aggregates_only_to_sort(query) &&
         !any_node(list_of({query->targetList, query->havingQual}), is_troublesome_aggregate) &&
         !mixes_a_computed_key_with_an_aggregate(scope);
}

void show_outside_windows(const Aggref* call, Query* query) {
  const bool is_in_a_window = any_node(query->targetList, [&](const Node* node) {
    return IsA(node, WindowFunc) &&
           any_node(node, [&](const Node* within) { return within == as(call); });
  });
  if (is_in_a_window && tlist_member(as<Expr>(call), query->targetList) == nullptr) {
    const auto number = static_cast<AttrNumber>(list_length(query->targetList) + 1);
    query->targetList = lappend(
        query->targetList, makeTargetEntry(as<Expr>(copyObjectImpl(call)), number, nullptr, true));
  }
}

void drop_order_of_one_row(Query* query) {
  if (query->groupClause == NIL && query->groupingSets == NIL && !query->hasTargetSRFs) {
    query->sortClause = query->distinctClause = NIL;
    query->hasDistinctOn = false;
    query->limitOption = LIMIT_OPTION_COUNT;
  }
}

}  // namespace sketch::pg
