#include "pg/planner/approximation.h"

extern "C" {
#include <catalog/pg_aggregate.h>
#include <nodes/makefuncs.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

Aggref* call_beside(MayRaise, const Aggref* call, Oid aggregate,
                    std::initializer_list<Expr*> arguments) {
  Aggref* made = makeNode(Aggref);
  *made = *call;
  made->aggfilter = as<Expr>(copyObjectImpl(call->aggfilter));
  made->aggfnoid = aggregate;
  made->aggtype = get_func_rettype(aggregate);
  made->aggkind = AGGKIND_NORMAL;
  made->args = made->aggargtypes = made->aggdirectargs = made->aggdistinct = made->aggorder = NIL;
  for (Expr* each : arguments) {
    const auto number = static_cast<AttrNumber>(list_length(made->args) + 1);
    made->args = lappend(made->args,
                         makeTargetEntry(as<Expr>(copyObjectImpl(each)), number, nullptr, false));
    made->aggargtypes = lappend_oid(made->aggargtypes, exprType(as(each)));
  }
  return made;
}

}  // namespace sketch::pg
