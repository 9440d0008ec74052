// Divides the server's own aggregates, so that they can stand beside ours in a shard's query.

#include "pg/planner/aggregates.h"
#include "pg/planner/built_in.h"
#include "pg/planner/expressions.h"
#include "pg/shards/split.h"

extern "C" {
#include <catalog/pg_type.h>
#include <miscadmin.h>
#include <utils/fmgroids.h>
}

namespace sketch::pg {
namespace {

// The sum of integers has a wider type than they do, and is added up as that type.
Expr* total_of(MayRaise raise, const Aggref* part) {
  const Oid sum = part->aggtype == INT8OID      ? F_SUM_INT8
                  : part->aggtype == NUMERICOID ? F_SUM_NUMERIC
                                                : part->aggfnoid;
  return cast_to(raise, as<Expr>(call_over(raise, sum, part)), part->aggtype);
}

// Pruning may leave no shard, and then no count to add up.
Expr* total_count(MayRaise raise, const Aggref* count) {
  CoalesceExpr* total = makeNode(CoalesceExpr);
  total->coalescetype = INT8OID;
  total->args =
      list_of({total_of(raise, count), cast_to(raise, integer_constant(raise, 0), INT8OID)});
  total->location = -1;
  return as<Expr>(total);
}

// This is the division that avg's own final function makes.
Expr* average_of(MayRaise raise, const Aggref* call, Oid sum, Expr* value) {
  const auto total = [&](Oid aggregate, Expr* input) {
    const Aggref* part = call_beside(raise, call, aggregate, list_of({input}));
    return cast_to(raise, total_of(raise, part), call->aggtype);
  };
  return function_call(raise, call->aggtype == NUMERICOID ? F_NUMERIC_DIV : F_FLOAT8DIV,
                       list_of({total(sum, value), total(F_COUNT_ANY, input_of(call))}));
}

}  // namespace

Expr* split_built_in_call(MayRaise raise, const Aggref* call) {
  if (call->aggdistinct != NIL || call->aggorder != NIL ||
      !may_execute(GetUserId(), call->aggfnoid)) {
    return nullptr;
  }
  switch (call->aggfnoid) {
    case F_COUNT_:
    case F_COUNT_ANY:
      return total_count(raise, call);
    case F_AVG_INT2:
      return average_of(raise, call, F_SUM_INT2, input_of(call));
    case F_AVG_INT4:
      return average_of(raise, call, F_SUM_INT4, input_of(call));
    case F_AVG_INT8:
      return average_of(raise, call, F_SUM_INT8, input_of(call));
    case F_AVG_NUMERIC:
      return average_of(raise, call, F_SUM_NUMERIC, input_of(call));
    case F_AVG_FLOAT4:
    case F_AVG_FLOAT8:
      return average_of(raise, call, F_SUM_FLOAT8, cast_to(raise, input_of(call), FLOAT8OID));
    default:
      break;
  }
  if (calls_built_in(as(call), {"sum"})) {
    return total_of(raise, call);
  }
  const bool merges_itself = calls_built_in(
      as(call), {"min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or", "bit_xor"});
  // A shard may sort text by another collation.
  return merges_itself && !OidIsValid(call->inputcollid)
             ? as<Expr>(call_over(raise, call->aggfnoid, call))
             : nullptr;
}

}  // namespace sketch::pg
