// What happens when the library loads: it joins the planner's hooks.

#include "pg/planner/group_memory.h"

extern "C" {
#include <optimizer/planner.h>
}

namespace sketch::pg {
namespace {

create_upper_paths_hook_type earlier_upper_paths_hook = nullptr;

void add_upper_paths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input,
                     RelOptInfo* output, void* extra) {
  if (earlier_upper_paths_hook != nullptr) {
    earlier_upper_paths_hook(root, stage, input, output, extra);
  }
  if (stage == UPPERREL_GROUP_AGG && root->parse->hasAggs) {
    reserve_group_memory(root, output, input->cheapest_total_path->rows);
  }
}

}  // namespace
}  // namespace sketch::pg

// NOLINTNEXTLINE(bugprone-reserved-identifier): the server chose this name.
extern "C" [[gnu::visibility("default")]] void _PG_init() {
  using namespace sketch::pg;
  earlier_upper_paths_hook = std::exchange(create_upper_paths_hook, add_upper_paths);
}
