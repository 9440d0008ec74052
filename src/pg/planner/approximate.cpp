#include "pg/planner/approximate.h"

#include "pg/items/families.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/settings.h"

extern "C" {
#include <catalog/pg_class.h>
#include <catalog/pg_inherits.h>
#include <catalog/pg_type.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

// The aggregate that counts different items and takes a size, if the user may call it.
Oid find_counter(MayRaise) {
  const OwnAggregate* counter = OwnAggregate::find(
      [](const OwnAggregate& each) { return each.gives == Gives::kDistinctCount; });
  const Oid found = oid_of(*counter, static_cast<int>(counter->first_parameter()) + 1);
  return OidIsValid(found) && may_execute(GetUserId(), found) ? found : InvalidOid;
}

bool gives_items(MayRaise raise, const Node* expression) {
  if (!IsA(expression, RowExpr)) {
    return is_always_an_item(raise, exprType(expression), exprCollation(expression));
  }
  bool all_do = true;
  for (const Node* column : Each<Node>(as<RowExpr>(expression)->args)) {
    all_do = all_do && gives_items(raise, column);
  }
  return all_do;
}

// Another server can count for itself, but would have to send its rows to a sketch.
bool reads_another_server(const RangeTblEntry& source) {
  if (source.rtekind != RTE_RELATION) {
    return false;
  }
  const List* tables = source.inh ? find_all_inheritors(source.relid, NoLock, nullptr)
                                  : lappend_oid(NIL, source.relid);
  for (int i = 0; i < list_length(tables); ++i) {
    if (get_rel_relkind(list_nth_oid(tables, i)) == RELKIND_FOREIGN_TABLE) {
      return true;
    }
  }
  return false;
}

// Collects the calls that can be swapped, and notes anything that rules the whole query out.
struct Search {
  static bool visit(Node* node, void* context) {
    auto& self = *static_cast<Search*>(context);
    if (node == nullptr) {
      return false;
    }
    if (IsA(node, Query)) {
      return self.visit_query(as<Query>(node));
    }
    if (IsA(node, Aggref) && as<Aggref>(node)->aggfnoid == F_COUNT_ANY &&
        as<Aggref>(node)->aggdistinct != NIL) {
      self.calls = lappend(self.calls, node);
    }
    return expression_tree_walker(node, callback(visit), context);
  }

  // The range table is walked by hand to leave out row security, whose conditions must stay exact.
  bool visit_query(Query* query) {
    bool is_ruled_out = query->commandType != CMD_SELECT || query->rowMarks != NIL;
    for (RangeTblEntry* source : Each<RangeTblEntry>(query->rtable)) {
      const int calls_before = list_length(calls);
      is_ruled_out = is_ruled_out || reads_another_server(*source) ||
                     visit(as(source->subquery), this) || visit(as(source->functions), this) ||
                     visit(as(source->values_lists), this);
      // A count within a security barrier may decide which rows are hidden.
      calls = source->security_barrier ? list_truncate(calls, calls_before) : calls;
    }
    return is_ruled_out || query_tree_walker(query, callback(visit), this, QTW_IGNORE_RANGE_TABLE);
  }

  List* calls = NIL;
};

void swap(MayRaise, Aggref& call, Oid counter) {
  as<TargetEntry>(linitial(call.args))->ressortgroupref = 0;
  Const* log2m = makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
                           Int32GetDatum(settings::approximate_log2m), false, true);
  call.args = lappend(call.args, makeTargetEntry(as<Expr>(log2m), 2, nullptr, false));
  call.aggargtypes = lappend_oid(call.aggargtypes, INT4OID);
  call.aggfnoid = counter;
  call.aggdistinct = call.aggorder = NIL;
}

}  // namespace

void approximate_distinct_counts(MayRaise raise, Query* query) {
  Search search;
  // A volatile function might store the count that it is given.
  if (!query->canSetTag || search.visit_query(query) || search.calls == NIL ||
      contain_volatile_functions(as(query))) {
    return;
  }
  const Oid counter = find_counter(raise);
  for (Aggref* call : Each<Aggref>(OidIsValid(counter) ? search.calls : NIL)) {
    // A call that two places share has been swapped by the time it is met again.
    if (call->aggdistinct != NIL &&
        gives_items(raise, as(as<TargetEntry>(linitial(call->args))->expr))) {
      swap(raise, *call, counter);
    }
  }
}

}  // namespace sketch::pg
