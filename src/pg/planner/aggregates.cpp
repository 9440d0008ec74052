#include "pg/planner/aggregates.h"

extern "C" {
#include <access/htup_details.h>
#include <access/transam.h>
#include <catalog/dependency.h>
#include <catalog/pg_aggregate.h>
#include <catalog/pg_proc.h>
#include <commands/extension.h>
#include <miscadmin.h>
#include <parser/parse_coerce.h>
#include <utils/builtins.h>
#include <utils/catcache.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace sketch::pg {
namespace {

template <class Fits>
Oid find_callable(const char* name, Fits fits) {
  const Oid extension = get_extension_oid("sketch", true);
  CatCList* namesakes = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(name));
  Oid found = InvalidOid;
  for (int i = 0; i < namesakes->n_members && OidIsValid(extension); ++i) {
    const auto& function = *as<FormData_pg_proc>(GETSTRUCT(&namesakes->members[i]->tuple));
    if (fits(function) && getExtensionOfObject(ProcedureRelationId, function.oid) == extension) {
      found = function.oid;
    }
  }
  ReleaseSysCacheList(namesakes);
  return OidIsValid(found) && may_execute(GetUserId(), found) ? found : InvalidOid;
}

}  // namespace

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

PGFunction address_of(Oid function) {
  // Each function that is looked for has a support function. Checking for one first avoids loading
  // the library of most others.
  if (function < FirstNormalObjectId || !OidIsValid(get_func_support(function))) {
    return nullptr;
  }
  FmgrInfo info;
  fmgr_info(function, &info);
  return info.fn_addr;
}

PGFunction transition_of(const Aggref* call) {
  return call->aggfnoid < FirstNormalObjectId
             ? nullptr
             : address_of(GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggtransfn,
                                          ObjectIdGetDatum(call->aggfnoid)));
}

const OwnAggregate* description_of(const Aggref* call) {
  const PGFunction step = transition_of(call);
  return OwnAggregate::find([&](const OwnAggregate& each) { return each.step == step; });
}

Oid callable_function(const char* name, int arguments, Oid result) {
  return find_callable(name, [&](const FormData_pg_proc& function) {
    return function.pronargs == arguments && (!OidIsValid(result) || function.prorettype == result);
  });
}

Oid callable_function(const char* name, const List* arguments) {
  return find_callable(name, [&](const FormData_pg_proc& function) {
    bool fits = function.pronargs == list_length(arguments);
    for (int i = 0; i < function.pronargs && fits; ++i) {
      fits =
          IsBinaryCoercible(exprType(as(list_nth(arguments, i))), function.proargtypes.values[i]);
    }
    return fits;
  });
}

bool may_execute(Oid role, Oid function) {
  return DatumGetBool(DirectFunctionCall3(has_function_privilege_id_id, ObjectIdGetDatum(role),
                                          ObjectIdGetDatum(function),
                                          CStringGetTextDatum("EXECUTE")));
}

}  // namespace sketch::pg
