#include "pg/planner/replaceable.h"

extern "C" {
#include <catalog/pg_class.h>
#include <catalog/pg_inherits.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

// Another server can aggregate for itself, but may lack the extension and have to send its rows.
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
    if (IsA(node, Aggref) && self.is_wanted(as<Aggref>(node))) {
      // A swap may copy the call's arguments, so a call within them is left as it is.
      const int calls_before = list_length(self.calls);
      const bool is_ruled_out = expression_tree_walker(node, callback(visit), context);
      self.calls = lappend(list_truncate(self.calls, calls_before), Placed::of(node, self.scope));
      return is_ruled_out;
    }
    return expression_tree_walker(node, callback(visit), context);
  }

  // The range table is walked by hand to leave out row security, whose conditions must stay exact.
  bool visit_query(Query* query) {
    scope = Scope::of(query, scope);
    bool is_ruled_out = query->commandType != CMD_SELECT || query->rowMarks != NIL;
    for (RangeTblEntry* source : Each<RangeTblEntry>(query->rtable)) {
      const int calls_before = list_length(calls);
      is_ruled_out = is_ruled_out || reads_another_server(*source) ||
                     visit(as(source->subquery), this) || visit(as(source->functions), this) ||
                     visit(as(source->values_lists), this);
      // An aggregate within a security barrier may decide which rows are hidden.
      calls = source->security_barrier ? list_truncate(calls, calls_before) : calls;
    }
    is_ruled_out =
        is_ruled_out || query_tree_walker(query, callback(visit), this, QTW_IGNORE_RANGE_TABLE);
    scope = scope->outer;
    return is_ruled_out;
  }

  bool (*is_wanted)(const Aggref* call);
  const Scope* scope = nullptr;
  List* calls = NIL;
};

}  // namespace

List* replaceable_calls(Query* query, bool (*is_wanted)(const Aggref* call)) {
  Search search{is_wanted};
  // A volatile function might store the estimate that it is given.
  const bool has_none = !query->canSetTag || search.visit_query(query) || search.calls == NIL ||
                        contain_volatile_functions(as(query));
  return has_none ? NIL : search.calls;
}

}  // namespace sketch::pg
