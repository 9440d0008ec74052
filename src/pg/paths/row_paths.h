// The server's paths for a table's rows, which ours are modelled on.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

Path* without_projection(Path* path);

// These give exactly the rows of the table's own pages that meet its conditions. Another
// extension's path may find rows elsewhere, as that of a compressed partition does.
bool reads_own_pages(const Path& scan);

// A path for the same rows in which a sketch index can take the place of each scan, or else null.
Path* plain_serial_path(PlannerInfo* root, Path* path);

}  // namespace sketch::pg
