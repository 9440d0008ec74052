#include "pg/planner/approximation.h"

extern "C" {
#include <catalog/pg_aggregate.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

Expr* input_of(MayRaise, const Aggref* call) {
  return as<Expr>(copyObjectImpl(as<TargetEntry>(linitial(call->args))->expr));
}

Expr* integer_constant(MayRaise, int32 value) {
  return as<Expr>(
      makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(value), false, true));
}

Aggref* call_beside(MayRaise, const Aggref* call, Oid aggregate,
                    std::initializer_list<Expr*> arguments) {
  auto* made = as<Aggref>(copyObjectImpl(call));
  made->aggfnoid = aggregate;
  made->aggtype = get_func_rettype(aggregate);
  made->aggkind = AGGKIND_NORMAL;
  made->args = made->aggargtypes = made->aggdirectargs = made->aggdistinct = made->aggorder = NIL;
  for (Expr* each : arguments) {
    const auto number = static_cast<AttrNumber>(list_length(made->args) + 1);
    made->args = lappend(made->args, makeTargetEntry(each, number, nullptr, false));
    made->aggargtypes = lappend_oid(made->aggargtypes, exprType(as(each)));
  }
  return made;
}

}  // namespace sketch::pg
