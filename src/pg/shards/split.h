// Divides an aggregate call between the shards of a table and the server that merges their results.
//
// Each shard runs whole aggregates, called parts, which any release can run and a sketch index can
// serve. The call's own value is an expression of the merged parts.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Gives an aggregate call whose value is the union of a part's sketches, or null if it can't.
using Unite = Aggref* (*)(MayRaise raise, const Aggref* part);

// Both give a new expression that equals the call, or null if they can't divide it.
Expr* split_own_call(MayRaise raise, const Aggref* call, Unite unite);
Expr* split_built_in_call(MayRaise raise, const Aggref* call);

// A call of an aggregate over the values that the part gives on the shards.
Aggref* call_over(MayRaise raise, Oid aggregate, const Aggref* part);

// A Unite that calls T_union_agg over the part.
Aggref* union_over(MayRaise raise, const Aggref* part);

}  // namespace sketch::pg
