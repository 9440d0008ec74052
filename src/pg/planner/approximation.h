// What the rewrite needs to know of an exact aggregate that a sketch can answer.
#pragma once

#include <initializer_list>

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

// The expression that the call aggregates.
inline Expr* input_of(const Aggref* call) { return as<TargetEntry>(linitial(call->args))->expr; }

// A call of a plain aggregate, on the same rows as the given call. It copies the arguments.
Aggref* call_beside(MayRaise, const Aggref* call, Oid aggregate,
                    std::initializer_list<Expr*> arguments);

}  // namespace sketch::pg
