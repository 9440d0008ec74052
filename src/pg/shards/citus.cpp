#include "pg/shards/citus.h"

#include <utility>

#include "pg/planner/aggregates.h"
#include "pg/planner/citus_tables.h"
#include "pg/planner/expressions.h"
#include "pg/planner/settings.h"
#include "pg/shards/citus_limits.h"
#include "pg/shards/disguise.h"
#include "pg/shards/split.h"

extern "C" {
#include <parser/parsetree.h>
}

namespace sketch::pg {
namespace {

// Collects a query's tables, and the calls that may be of our aggregates, inner calls first.
struct Survey {
  static bool visit(Node* node, void* context) {
    auto& self = *static_cast<Survey*>(context);
    if (node == nullptr) {
      return false;
    }
    if (IsA(node, RangeTblEntry)) {
      const auto* table = as<RangeTblEntry>(node);
      self.tables =
          table->rtekind == RTE_RELATION ? lappend_oid(self.tables, table->relid) : self.tables;
    } else if (IsA(node, Query)) {
      self.scope = Scope::of(as<Query>(node), self.scope);
      query_tree_walker(as<Query>(node), callback(visit), context, QTW_EXAMINE_RTES_BEFORE);
      self.scope = self.scope->outer;
    } else {
      expression_tree_walker(node, callback(visit), context);
    }
    if (IsA(node, Aggref) && transition_of(as<Aggref>(node)) != nullptr) {
      self.calls = lappend(self.calls, Placed::of(node, self.scope));
    }
    return false;
  }

  bool reads_shards() const {
    bool does = false;
    for (int i = 0; i < list_length(tables) && !does; ++i) {
      does = is_split_into_shards(list_nth_oid(tables, i));
    }
    return does;
  }

  const Scope* scope = nullptr;
  List* tables = NIL;
  List* calls = NIL;
};

// Citus sends such a query as it is. If its shard is on this server, Citus may plan it without the
// planner's hook, and a disguise would then stay on.
bool is_sent_whole(const Scope* scope) {
  const List* tables = scope->query->jointree->fromlist;
  return scope->outer == nullptr && list_length(tables) == 1 &&
         IsA(linitial(tables), RangeTblRef) &&
         scope->query_of(rt_fetch(as<RangeTblRef>(linitial(tables))->rtindex,
                                  scope->query->rtable)) == nullptr &&
         groups_lie_within_shards(scope);
}

bool disguise(MayRaise raise, Aggref* call, Query* query) {
  Expr* stand_in = split_own_call(raise, call, disguised);
  if (stand_in != nullptr) {
    replace_call(raise, call, stand_in);
    drop_order_of_one_row(query);
  }
  return stand_in != nullptr;
}

bool reveal(MayRaise raise, Aggref* call) {
  Aggref* real = revealed(raise, call);
  if (real != nullptr) {
    replace_call(raise, call, as<Expr>(real));
  }
  return real != nullptr;
}

}  // namespace

CitusCalls prepare_for_citus(MayRaise raise, Query* query) {
  Survey survey;
  Survey::visit(as(query), &survey);
  const bool reads_shards = survey.calls != NIL && survey.reads_shards();
  CitusCalls done;
  const Scope* judged = nullptr;
  bool needs_disguise = false;
  for (const Placed* each : Each<Placed>(survey.calls)) {
    // Two places may share one call, which has then been replaced already.
    auto* call = as<Aggref>(each->node);
    if (!IsA(call, Aggref)) {
      continue;
    }
    // The answer is the same for all the calls of one query, and it takes a look at each of them.
    if (std::exchange(judged, each->scope) != each->scope) {
      needs_disguise = reads_shards && settings::enable_pushdown && !is_sent_whole(judged) &&
                       citus_can_split(judged);
    }
    if (needs_disguise != is_disguised(call)) {
      done.some_were_replaced |=
          needs_disguise ? disguise(raise, call, each->scope->query) : reveal(raise, call);
    }
    if (reads_shards && IsA(call, Aggref) && description_of(call) != nullptr) {
      show_outside_windows(call, each->scope->query);
      done.some_are_bare = true;
    }
  }
  return done;
}

void keep_citus_from_splitting(GucAction how_long) {
  constexpr const char* kSetting = "citus.allow_aggregate_worker_combine_on_internal_types";
  if (GetConfigOption(kSetting, true, false) != nullptr) {
    set_config_option(kSetting, "off", PGC_USERSET, PGC_S_SESSION, how_long, true, 0, false);
  }
}

}  // namespace sketch::pg
