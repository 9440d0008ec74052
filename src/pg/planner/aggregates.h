// The aggregate calls of a query, and which of them are ours.
#pragma once

#include "pg/bridge/nodes.h"
#include "pg/generic/transition.h"

namespace sketch::pg {

// One Aggref for each state that the query keeps. Calls that share a state count once.
List* distinct_aggregates(const PlannerInfo* root);

// Null for an aggregate that is not ours.
const Transition* transition_of(const Aggref* call);

bool may_execute(Oid role, Oid function);

}  // namespace sketch::pg
