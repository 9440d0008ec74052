// Tells when a function is given the same first argument in all its calls from one place.
//
// A sketch that a query computes has no TOAST pointer to know it by, so this is the only way to
// recognise it without comparing all of its bytes. The proof comes from the running executor,
// because the planner may still move or copy an expression after it has shown it to us.
#pragma once

#include "pg/bridge/entry.h"
#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Joins the hook through which every query's executor starts.
void watch_executors();

// Null unless the function was called by name from an expression.
const Expr* first_argument_of(Call call);

// True only for a constant, and for the result of a scalar subquery that runs at most once.
bool has_fixed_first_argument(Call call);

}  // namespace sketch::pg
