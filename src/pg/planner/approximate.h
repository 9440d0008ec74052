// Answers count(DISTINCT x) with hll_count(x), but never with more than count(x).
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Changes the query in place, if it only reads and the database has the extension. It returns
// whether it did.
bool approximate_distinct_counts(MayRaise raise, Query* query);

}  // namespace sketch::pg
