// The aggregate calls of a query, and which of them are ours.
#pragma once

#include "pg/bridge/nodes.h"
#include "pg/generic/own_aggregate.h"

namespace sketch::pg {

// One Aggref for each state that the query keeps. Calls that share a state count once.
List* distinct_aggregates(const PlannerInfo* root);

// Null for an aggregate that is not ours.
const OwnAggregate* description_of(const Aggref* call);

// The aggregate's form with so many arguments, in whatever schema the extension is. It is
// InvalidOid if this database lacks it.
Oid oid_of(const OwnAggregate& aggregate, int arguments);

bool may_execute(Oid role, Oid function);

}  // namespace sketch::pg
