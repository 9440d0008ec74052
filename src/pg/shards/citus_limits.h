// Keeps a query clear of the faults that Citus has in splitting aggregates.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

// False for a query whose aggregates have to be left as they are.
bool citus_can_split(const Scope* scope);

// Citus doesn't look into a window function for an aggregate that needs the rows, and crashes when
// it meets one there later. This gives such a call a hidden column of its own.
void show_outside_windows(const Aggref* call, Query* query);

// Citus would have a worker sort its one row by a count, where the worker has a sketch.
void drop_order_of_one_row(Query* query);

}  // namespace sketch::pg
