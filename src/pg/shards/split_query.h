// Divides all the aggregates of a query that is being planned.
#pragma once

#include <optional>

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Each target starts with the grouping keys.
struct SplitQuery {
  // The aggregates as the query has them.
  PathTarget* columns;
  // For each of those columns, the expression that merges it from the parts.
  PathTarget* merged;
  // The aggregates that each shard runs.
  PathTarget* parts;
  AggClauseCosts merging_costs;
  AggClauseCosts part_costs;
};

// It gives nothing unless every aggregate can be divided.
std::optional<SplitQuery> split_query(MayRaise raise, PlannerInfo* root, const RelOptInfo& grouped,
                                      Node* having);

}  // namespace sketch::pg
