// Which exact aggregates Citus is left to work out.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

// True if the workers send only the call's exact result, or might give a sketch other items.
bool stays_exact_on_citus(const Aggref* call, const Scope* scope);

}  // namespace sketch::pg
