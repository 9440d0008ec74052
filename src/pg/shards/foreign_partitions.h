// Runs a query's aggregates on each postgres_fdw partition's own server.
//
// postgres_fdw sends only whole aggregates, so it is asked for the parts that split.h gives:
//
//   SketchChoice                   HAVING and the select list
//     Agg                          merges the parts
//       Append
//         Foreign Scan             the parts of one partition, from its server
//         ...
//         Agg, or a batched plan   the parts of all the other partitions
#pragma once

#include "pg/planner/group_estimate.h"

namespace sketch::pg {

// Replaces the paths of the grouped relation if any partition can aggregate its own rows. It
// returns whether it did.
bool aggregate_on_foreign_partitions(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
                                     const GroupPathExtraData& grouping,
                                     const GroupEstimate& estimate);

}  // namespace sketch::pg
