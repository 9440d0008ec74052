#include "pg/planner/expressions.h"

#include <cstring>

extern "C" {
#include <catalog/pg_aggregate.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <parser/parse_coerce.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

List* arguments_of(const Aggref* call, size_t skipped) {
  List* arguments = NIL;
  for (int i = static_cast<int>(skipped); i < list_length(call->args); ++i) {
    arguments = lappend(arguments, as<TargetEntry>(list_nth(call->args, i))->expr);
  }
  return arguments;
}

Aggref* call_beside(MayRaise, const Aggref* call, Oid aggregate, const List* arguments) {
  Aggref* made = makeNode(Aggref);
  *made = *call;
  made->aggfilter = as<Expr>(copyObjectImpl(call->aggfilter));
  made->aggfnoid = aggregate;
  made->aggtype = aggregate == call->aggfnoid ? call->aggtype : get_func_rettype(aggregate);
  made->aggkind = AGGKIND_NORMAL;
  made->aggstar = false;
  made->args = made->aggargtypes = made->aggdirectargs = made->aggdistinct = made->aggorder = NIL;
  for (Expr* each : Each<Expr>(arguments)) {
    const auto number = static_cast<AttrNumber>(list_length(made->args) + 1);
    made->args = lappend(made->args,
                         makeTargetEntry(as<Expr>(copyObjectImpl(each)), number, nullptr, false));
    made->aggargtypes = lappend_oid(made->aggargtypes, exprType(as(each)));
  }
  return made;
}

Expr* function_call(MayRaise, Oid function, List* arguments) {
  return as<Expr>(makeFuncExpr(function, get_func_rettype(function), arguments, InvalidOid,
                               InvalidOid, COERCE_EXPLICIT_CALL));
}

Expr* cast_to(MayRaise, Expr* value, Oid type, int32 modifier) {
  return as<Expr>(coerce_to_target_type(nullptr, as(value), exprType(as(value)), type, modifier,
                                        COERCION_ASSIGNMENT, COERCE_EXPLICIT_CAST, -1));
}

Expr* integer_constant(MayRaise, int32 value) {
  return as<Expr>(
      makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(value), false, true));
}

Expr* is_not_null(MayRaise, Expr* argument) {
  NullTest* test = makeNode(NullTest);
  test->arg = argument;
  test->nulltesttype = IS_NOT_NULL;
  return as<Expr>(test);
}

FunctionCallInfo prepare_call(MayRaise, Expr* function, Node* caller) {
  const FuncExpr& call = *as<FuncExpr>(function);
  auto* info = static_cast<FmgrInfo*>(palloc(sizeof(FmgrInfo)));
  fmgr_info(call.funcid, info);
  fmgr_info_set_expr(as(function), info);
  const auto arguments = static_cast<short>(list_length(call.args));
  auto* prepared = static_cast<FunctionCallInfo>(palloc0(SizeForFunctionCallInfo(arguments)));
  InitFunctionCallInfoData(*prepared, info, arguments, call.inputcollid, caller, nullptr);
  return prepared;
}

void replace_call(MayRaise, Aggref* call, Expr* stand_in) {
  if (IsA(stand_in, Aggref)) {
    *call = *as<Aggref>(stand_in);
    return;
  }
  const RelabelType* wrapper =
      makeRelabelType(stand_in, call->aggtype, -1, call->aggcollid, COERCE_IMPLICIT_CAST);
  static_assert(sizeof(RelabelType) <= sizeof(Aggref));
  std::memcpy(call, wrapper, sizeof(RelabelType));
}

}  // namespace sketch::pg
