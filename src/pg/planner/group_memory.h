// Keeps hash aggregation near work_mem when many groups grow at once.
//
// The executor spills only new groups, so it must not admit more than will fit once they have
// grown. It limits its first batch by the plan's estimate of a group's size, and measures later
// ones itself.
#pragma once

#include "pg/planner/group_estimate.h"

namespace sketch::pg {

// Raises that estimate in the paths of a grouped relation.
void reserve_group_memory(const RelOptInfo* grouped, const GroupEstimate& estimate);

}  // namespace sketch::pg
