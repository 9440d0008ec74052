// What happens when the library loads: it defines its settings, and joins the server's hooks.

#include "pg/bridge/entry.h"
#include "pg/generic/fixed_argument.h"
#include "pg/index/method.h"
#include "pg/index_scan/indexed_table.h"
#include "pg/paths/choice.h"
#include "pg/paths/paths.h"
#include "pg/planner/approximate.h"
#include "pg/planner/client.h"
#include "pg/planner/group_memory.h"
#include "pg/planner/settings.h"
#include "pg/scan/whole_table.h"
#include "pg/shards/foreign_partitions.h"

extern "C" {
#include <optimizer/planner.h>
}

namespace sketch::pg {
namespace {

planner_hook_type earlier_planner_hook = nullptr;
create_upper_paths_hook_type earlier_upper_paths_hook = nullptr;

PlannedStmt* plan(Query* query, const char* text, int options, ParamListInfo parameters) {
  const bool is_approximate =
      settings::approximate_anything() && is_for_the_client(text) && guarded([&] {
        return server([&](MayRaise raise) { return approximate_aggregates(raise, query); });
      });
  PlannedStmt* planned =
      (earlier_planner_hook != nullptr ? earlier_planner_hook : standard_planner)(
          query, text, options, parameters);
  // Another role may lack the right to call our aggregate.
  planned->dependsOnRole = planned->dependsOnRole || is_approximate;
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
}
