// Builds expressions, such as those that stand in for an aggregate call.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// The expression that the call aggregates.
inline Expr* input_of(const Aggref* call) { return as<TargetEntry>(linitial(call->args))->expr; }

// The expressions of the call's arguments, without the first few.
List* arguments_of(const Aggref* call, size_t skipped = 0);

// A call of a plain aggregate, on the same rows as the given call. It copies the arguments.
Aggref* call_beside(MayRaise, const Aggref* call, Oid aggregate, const List* arguments);

Expr* function_call(MayRaise, Oid function, List* arguments);

Expr* cast_to(MayRaise, Expr* value, Oid type, int32 modifier = -1);

Expr* integer_constant(MayRaise, int32 value);

Expr* is_not_null(MayRaise, Expr* argument);

// Makes ready to call the function of a FuncExpr, within an Agg node.
FunctionCallInfo prepare_call(MayRaise, Expr* function, Node* caller);

// The stand-in takes over the call's memory, so every place that points to the call sees it.
void replace_call(MayRaise, Aggref* call, Expr* stand_in);

}  // namespace sketch::pg
