// Whether an aggregate is given the values of a unique key.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

// It proves nothing: a join may repeat a key, and an index may be partial or deferred. So a true
// answer is only a reason to leave the call as it is.
bool aggregates_a_key(const Aggref* call, const Scope* scope);

}  // namespace sketch::pg
