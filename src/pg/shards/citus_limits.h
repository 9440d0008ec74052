// Queries that Citus gets right when it gathers the rows, but not when it splits the aggregates.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

// False for a query whose aggregates have to be left as they are.
bool citus_can_split(const Scope* scope);

// Citus would have a worker sort its one row by a count, where the worker has a sketch.
void drop_order_of_one_row(Query* query);

}  // namespace sketch::pg
