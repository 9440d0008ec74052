// Answers exact aggregates with sketches, where the settings ask for that and an estimate will do.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Changes the query in place, if it only reads and the database has the extension. It returns
// whether it did.
bool approximate_aggregates(MayRaise raise, Query* query);

}  // namespace sketch::pg
