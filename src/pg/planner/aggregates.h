// The aggregate calls of a query, and which of them are ours.
#pragma once

#include "pg/bridge/nodes.h"
#include "pg/generic/own_aggregate.h"

namespace sketch::pg {

// One Aggref for each state that the query keeps. Calls that share a state count once.
List* distinct_aggregates(const PlannerInfo* root);

// The address of a probe or of a transition function. It may be null if the function is not ours.
PGFunction address_of(Oid function);
PGFunction transition_of(const Aggref* call);

// Null for an aggregate that is not ours. A user's aggregate counts if it has our transition.
const OwnAggregate* description_of(const Aggref* call);

// Our function or aggregate with this name and so many arguments, in whatever schema the extension
// is. A type of result tells its forms apart. It is InvalidOid if this database lacks it, or the
// user may not call it.
Oid callable_function(const char* name, int arguments, Oid result = InvalidOid);

// The same, for the form that takes these expressions as they are.
Oid callable_function(const char* name, const List* arguments);

bool may_execute(Oid role, Oid function);

}  // namespace sketch::pg
