#include "pg/shards/split.h"

#include "pg/planner/aggregates.h"
#include "pg/planner/expressions.h"

extern "C" {
#include <catalog/pg_aggregate.h>
#include <nodes/makefuncs.h>
#include <rewrite/rewriteManip.h>
#include <utils/fmgroids.h>
#include <utils/syscache.h>
}

namespace sketch::pg {
namespace {

// It is null if its first argument is, or if the function can't be called.
Expr* call_of(MayRaise raise, const char* name, List* arguments) {
  const Oid function =
      linitial(arguments) != nullptr ? callable_function(name, arguments) : InvalidOid;
  return OidIsValid(function) ? function_call(raise, function, arguments) : nullptr;
}

Expr* united(MayRaise raise, const Aggref* call, const char* part_name, const List* arguments,
             Unite unite) {
  const Oid part = callable_function(part_name, arguments);
  return OidIsValid(part) ? as<Expr>(unite(raise, call_beside(raise, call, part, arguments)))
                          : nullptr;
}

const char* name_in(Kind kind, const char* suffix) { return psprintf("%s_%s", kind.name, suffix); }

// A count is read from the sketch that the same rows would build.
Expr* split_count(MayRaise raise, const Aggref* call, const OwnAggregate& own, Unite unite) {
  const char* reader = psprintf("%s_of", own.name);
  if (!own.merges(raise, linitial_oid(call->aggargtypes))) {
    const char* builder = name_in(own.kind, "add_agg");
    return call_of(raise, reader,
                   list_of({united(raise, call, builder, arguments_of(call), unite)}));
  }
  Expr* merged =
      united(raise, call, name_in(own.kind, "union_agg"), list_of({input_of(call)}), unite);
  return call_of(raise, reader, lcons(merged, arguments_of(call, own.first_parameter())));
}

// A shard that kept only a small capacity would drop the items that lead on the other shards.
Expr* split_with_more_room(MayRaise raise, const Aggref* call, const OwnAggregate& own,
                           Unite unite) {
  List* arguments = arguments_of(call);
  List* capacities =
      list_of({llast(arguments), integer_constant(raise, own.least_partial_capacity)});
  llast(arguments) =
      eval_const_expressions(nullptr, as(function_call(raise, F_INT4LARGER, capacities)));
  Expr* merged = united(raise, call, own.name, arguments, unite);
  return call_of(raise, name_in(own.kind, "cut"),
                 lcons(merged, arguments_of(call, own.first_parameter())));
}

Oid final_function_of(Oid aggregate) {
  return GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggfinalfn, ObjectIdGetDatum(aggregate));
}

// The union of no shards is blank, but a call with a final function of its own may give more.
Expr* with_value_for_no_rows(MayRaise raise, const Aggref* call, Kind kind, Expr* merged) {
  const Oid finish = final_function_of(call->aggfnoid);
  if (finish == callable_function(name_in(kind, "finish"), 1)) {
    return merged;
  }
  const Datum no_state = PointerGetDatum(nullptr);
  Const* empty = makeConst(call->aggtype, -1, InvalidOid, -1, OidFunctionCall1(finish, no_state),
                           false, false);
  return call_of(raise, name_in(kind, "union"), list_of({merged, empty}));
}

// One server refuses parameters that change within a group, which no shard could see alone.
bool are_the_same_for_all_rows(List* parameters) {
  return !contain_var_clause(as(parameters)) && !checkExprHasSubLink(as(parameters)) &&
         !contain_volatile_functions(as(parameters));
}

}  // namespace

Expr* split_own_call(MayRaise raise, const Aggref* call, Unite unite) {
  const OwnAggregate* own = description_of(call);
  if (own == nullptr || call->aggdistinct != NIL || call->aggorder != NIL ||
      call->agglevelsup > 0 || call->aggfnoid != callable_function(own->name, arguments_of(call))) {
    return nullptr;
  }
  List* parameters = arguments_of(call, own->first_parameter());
  if (!are_the_same_for_all_rows(parameters)) {
    return nullptr;
  }
  if (own->gives == Gives::kDistinctCount) {
    return split_count(raise, call, *own, unite);
  }
  if (own->least_partial_capacity > 0 && list_length(parameters) == 2) {
    return split_with_more_room(raise, call, *own, unite);
  }
  Expr* merged = as<Expr>(unite(raise, call));
  return merged != nullptr ? with_value_for_no_rows(raise, call, own->kind, merged) : nullptr;
}

Aggref* call_over(MayRaise raise, Oid aggregate, const Aggref* part) {
  Aggref* call = call_beside(raise, part, aggregate, list_of({as(part)}));
  call->aggfilter = nullptr;
  call->inputcollid = part->aggcollid;
  return call;
}

Aggref* union_over(MayRaise raise, const Aggref* part) {
  const Oid aggregate = callable_function(name_in(description_of(part)->kind, "union_agg"), 1);
  return OidIsValid(aggregate) ? call_over(raise, aggregate, part) : nullptr;
}

}  // namespace sketch::pg
