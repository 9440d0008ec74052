// The columns of the paths that give bare keys and aggregates.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Adds to the keys the other columns that these expressions need, and then their aggregates.
PathTarget* with_columns_for(PlannerInfo* root, PathTarget* keys, const List* expressions);

// A target of a table, in terms of a part of it: a partition at any depth, or the table itself.
PathTarget* target_in(PlannerInfo* root, const RelOptInfo* table, const RelOptInfo* part,
                      PathTarget* target);

}  // namespace sketch::pg
