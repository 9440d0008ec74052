// Which queries may be given an estimate in place of an exact aggregate.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

// The Placed calls of the wanted kind that may be replaced. A query has none unless it only reads.
List* replaceable_calls(Query* query, bool (*is_wanted)(const Aggref* call));

}  // namespace sketch::pg
