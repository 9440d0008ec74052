// What the rewrite needs to know of an exact aggregate that a sketch can answer.
#pragma once

#include "pg/planner/expressions.h"
#include "pg/planner/scope.h"

namespace sketch::pg {

struct Approximation {
  // True for a call of this aggregate, while its setting is on.
  bool (*is_wanted)(const Aggref* call);
  // A new expression that estimates the call. It is null if the call has to stay as it is.
  Expr* (*stand_in)(MayRaise raise, const Aggref* call, const Scope* scope);
};

extern const Approximation kDistinctCount;
extern const Approximation kPercentile;

}  // namespace sketch::pg
