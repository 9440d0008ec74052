// Offers the planner the batched scan, with or without a sketch index.
//
// The node stands in for a partial aggregate over a sequential scan. The server's own Append,
// Gather and Finalize steps go on top, so they do partitions, workers and spilling.
#pragma once

#include "pg/planner/group_estimate.h"

namespace sketch::pg {

// There is no estimate for a query that has none of our aggregates.
void add_scan_paths(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
                    const GroupPathExtraData& grouping,
                    const std::optional<GroupEstimate>& of_sketches);

}  // namespace sketch::pg
