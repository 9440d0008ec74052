#include "pg/planner/aggregates.h"

extern "C" {
#include <access/htup_details.h>
#include <access/transam.h>
#include <catalog/pg_aggregate.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace sketch::pg {

List* distinct_aggregates(const PlannerInfo* root) {
  List* found = NIL;
  Bitmapset* states = nullptr;
  for (const Node* clause : {as(root->processed_tlist), root->parse->havingQual}) {
    any_node(clause, [&](Node* node) {
      if (IsA(node, Aggref) && !bms_is_member(as<Aggref>(node)->aggtransno, states)) {
        states = bms_add_member(states, as<Aggref>(node)->aggtransno);
        found = lappend(found, node);
      }
      return false;
    });
  }
  return found;
}

const Transition* transition_of(const Aggref* call) {
  if (call->aggfnoid < FirstNormalObjectId) {
    return nullptr;
  }
  HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(call->aggfnoid));
  if (!HeapTupleIsValid(tuple)) {
    elog(ERROR, "cache lookup failed for aggregate %u", call->aggfnoid);
  }
  const Oid function = as<FormData_pg_aggregate>(GETSTRUCT(tuple))->aggtransfn;
  ReleaseSysCache(tuple);
  // All of ours have a support function, so most other libraries need not be loaded to tell.
  if (!OidIsValid(get_func_support(function))) {
    return nullptr;
  }
  FmgrInfo info;
  fmgr_info(function, &info);
  return Transition::find(info.fn_addr);
}

bool may_execute(Oid role, Oid function) {
  return DatumGetBool(DirectFunctionCall3(has_function_privilege_id_id, ObjectIdGetDatum(role),
                                          ObjectIdGetDatum(function),
                                          CStringGetTextDatum("EXECUTE")));
}

}  // namespace sketch::pg
