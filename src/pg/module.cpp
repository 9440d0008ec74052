// What happens when the library loads: it defines its settings, and joins the server's hooks.

#include "pg/bridge/entry.h"
#include "pg/generic/fixed_argument.h"
#include "pg/index/method.h"
#include "pg/index_scan/indexed_table.h"
#include "pg/paths/choice.h"
#include "pg/paths/paths.h"
#include "pg/planner/approximate.h"
#include "pg/planner/citus_tables.h"
#include "pg/planner/client.h"
#include "pg/planner/group_memory.h"
#include "pg/planner/settings.h"
#include "pg/scan/whole_table.h"
#include "pg/shards/citus.h"
#include "pg/shards/foreign_partitions.h"

extern "C" {
#include <access/xact.h>
#include <optimizer/planner.h>

#pragma GCC visibility push(default)
PG_MODULE_MAGIC;
#pragma GCC visibility pop
}

namespace sketch::pg {
namespace {

planner_hook_type earlier_planner_hook = nullptr;
create_upper_paths_hook_type earlier_upper_paths_hook = nullptr;

PlannedStmt* plan(Query* query, const char* text, int options, ParamListInfo parameters) {
  const bool is_approximate =
      settings::approximate_anything() && is_for_the_client(query, text) &&
      raising([&](MayRaise raise) { return approximate_aggregates(raise, query); });
  const CitusCalls for_citus = !database_has_citus() ? CitusCalls() : raising([&](MayRaise raise) {
    return prepare_for_citus(raise, query);
  });
  const int settings_level = for_citus.some_are_bare ? NewGUCNestLevel() : 0;
  if (for_citus.some_are_bare) {
    keep_citus_from_splitting(GUC_ACTION_SAVE);
  }
  PlannedStmt* planned =
      (earlier_planner_hook != nullptr ? earlier_planner_hook : standard_planner)(
          query, text, options, parameters);
  if (for_citus.some_are_bare) {
    AtEOXact_GUC(true, settings_level);
  }
  // Another role may have other rights to the aggregates.
  planned->dependsOnRole |= is_approximate || for_citus.some_were_replaced;
  return planned;
}

void add_upper_paths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input,
                     RelOptInfo* output, void* extra) {
  if (earlier_upper_paths_hook != nullptr) {
    earlier_upper_paths_hook(root, stage, input, output, extra);
  }
  if (stage != UPPERREL_GROUP_AGG || (!root->parse->hasAggs && root->parse->groupClause == NIL)) {
    return;
  }
  const auto estimate = estimate_groups(root, input->cheapest_total_path->rows);
  const auto& grouping = *static_cast<GroupPathExtraData*>(extra);
  if (!estimate || !aggregate_on_foreign_partitions(root, input, output, grouping, *estimate)) {
    add_scan_paths(root, input, output, grouping, estimate);
  }
  if (estimate) {
    reserve_group_memory(output, *estimate);
  }
}

}  // namespace
}  // namespace sketch::pg

// NOLINTNEXTLINE(bugprone-reserved-identifier): the server chose this name.
extern "C" [[gnu::visibility("default")]] void _PG_init() {
  using namespace sketch::pg;
  settings::define();
  RegisterCustomScanMethods(&kScanMethods);
  RegisterCustomScanMethods(&kIndexScanMethods);
  RegisterCustomScanMethods(&kChoiceMethods);
  watch_executors();
  watch_utility_commands();
  watch_new_indexes();
  earlier_planner_hook = std::exchange(planner_hook, plan);
  earlier_upper_paths_hook = std::exchange(create_upper_paths_hook, add_upper_paths);
  // The query that loads the library is past the planner's hook already.
  if (IsTransactionState() && !IsInParallelMode()) {
    keep_citus_from_splitting(GUC_ACTION_LOCAL);
  }
}
