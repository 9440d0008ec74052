// How the server itself would group a query's rows.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// The keys that the server groups by. From PostgreSQL 16 it leaves out those that can't differ.
List* group_clause_of(const PlannerInfo* root);
// The way to aggregate rows that are in no order.
AggStrategy unsorted_strategy(const PlannerInfo* root);

// Such a path may do more than aggregate, as one that fills gaps does, and ours would lack that.
bool has_custom_or_foreign_path(const RelOptInfo& grouped);

}  // namespace sketch::pg
