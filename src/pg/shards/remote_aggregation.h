// Asks postgres_fdw to aggregate one partition on its own server.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

bool is_read_by_postgres_fdw(Path* rows);

// It is null if the target can't be sent. The target must be a copy, since it may be changed.
Path* remote_aggregation(PlannerInfo* root, RelOptInfo* partition, PathTarget* target,
                         GroupPathExtraData grouping);

}  // namespace sketch::pg
