// Our aggregates under a name that Citus knows.
//
// Citus runs any aggregate named topn_add_agg on its workers, and merges the results with the
// topn_union_agg that takes their type. Each type of sketch has such a pair. The arguments of
// topn_add_agg name the real aggregate:
//
//   topn_add_agg(NULL::cms, 'cms_weighted_agg'::needs_sketch_3, url, hits)
//
// The pair has no combine function, or Citus would split it in a way of its own. So a worker's
// planner puts the real call back, to get parallel plans, the batched scan and the index.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

bool is_disguised(const Aggref* call);

// Each gives a new call of the same value, or null if there is none that the user may make.
Aggref* disguised(MayRaise raise, const Aggref* call);
Aggref* revealed(MayRaise raise, const Aggref* call);

}  // namespace sketch::pg
