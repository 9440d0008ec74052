// The index access method `sketch`, as the server calls it.
#pragma once

#include "pg/bridge/nodes.h"

extern "C" {
#include <utils/relcache.h>
}

namespace sketch::pg {

bool is_sketch_index(Relation relation);
// The same, from the planner's description of an index.
bool is_sketch_index(const IndexOptInfo& index);

// A partitioned index is never built, so its columns have to be checked as it is created.
void watch_new_indexes();

}  // namespace sketch::pg
