#include "pg/shards/disguise.h"

#include <algorithm>

#include "pg/bridge/entry.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/expressions.h"

extern "C" {
#include <catalog/pg_aggregate.h>
#include <catalog/pg_collation.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace sketch::pg {
namespace {

// A NULL of the sketch's type, and the name of the real aggregate.
constexpr size_t kArgumentsOfDisguise = 2;

// Anyone may write a disguised call, so all that the parser would check is checked here.
Oid real_aggregate(MayRaise, const char* name, const List* arguments, Oid result) {
  const Oid aggregate = callable_function(name, arguments);
  const bool is_ours = OwnAggregate::find([&](const OwnAggregate& each) {
                         return strcmp(each.name, name) == 0;
                       }) != nullptr;
  const bool has_types = exprType(as(linitial(arguments))) != UNKNOWNOID;
  return is_ours && has_types && OidIsValid(aggregate) && get_func_rettype(aggregate) == result
             ? aggregate
             : InvalidOid;
}

// A worker looks a function up by name. A view or a setting may call one that its user can't name.
bool may_be_named(Oid function) {
  return DatumGetBool(DirectFunctionCall2(has_schema_privilege_id,
                                          ObjectIdGetDatum(get_func_namespace(function)),
                                          CStringGetTextDatum("USAGE")));
}

// Runs a disguised call that no planner of ours has seen, as when Citus gathers the rows after all.
class Forwarder {
 public:
  explicit Forwarder(Call call) : name_(call.site_arena()) {
    // These two refuse a call from outside an aggregate, and one that has no expression.
    call.aggregate_arena();
    const Oid result = call.type_of(1);
    const std::string_view name = name_given_to(call);
    name_.assign(name.begin(), name.end());
    name_.push_back(0);
    real_call_ =
        server_in(call.site_arena(), [&](MayRaise raise) { return prepare(raise, call, result); });
  }

  static NullableDatum step(Call call) { return call.site<Forwarder>().forward(call); }

 private:
  // A transition function gets the state before the aggregate's own arguments.
  static constexpr size_t kFirstForwarded = 1 + kArgumentsOfDisguise;

  static std::string_view name_given_to(Call call) {
    const NullableDatum name = call[kFirstForwarded - 1];
    return name.isnull ? "" : text_of(bytes_of_datum(name.value));
  }

  FunctionCallInfo prepare(MayRaise raise, Call call, Oid result) const {
    List* expressions = as<FuncExpr>(call.info()->flinfo->fn_expr)->args;
    List* forwarded = list_copy_tail(expressions, kFirstForwarded);
    const Oid aggregate = real_aggregate(raise, name_.data(), forwarded, result);
    if (!OidIsValid(aggregate)) {
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
              errmsg("sketch has no aggregate \"%s\" that you may call with these arguments",
                     name_.data()),
              errhint("Install the same version of sketch on every server."));
    }
    const Oid transition = GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggtransfn, aggregate);
    Expr* real = function_call(raise, transition, lcons(linitial(expressions), forwarded));
    exprSetInputCollation(as(real), call.info()->fncollation);
    return prepare_call(raise, real, call.info()->context);
  }

  NullableDatum forward(Call call) const {
    // Two aggregates must never share a state.
    if (name_given_to(call) != name_.data()) {
      throw Error(Fault::kBadParameter, "the name of the aggregate must not change");
    }
    real_call_->args[0] = call[0];
    std::ranges::copy(call.from(kFirstForwarded), real_call_->args + 1);
    const Datum state = server([&] { return FunctionCallInvoke(real_call_); });
    return {state, real_call_->isnull};
  }

  Vector<char> name_;
  FunctionCallInfo real_call_;
};

}  // namespace

SKETCH_FUNCTION(disguised_step, Forwarder::step)

bool is_disguised(const Aggref* call) { return transition_of(call) == sketch_disguised_step; }

Aggref* disguised(MayRaise raise, const Aggref* call) {
  const Oid disguise = callable_function("topn_add_agg", kArgumentsOfDisguise + 1, call->aggtype);
  const Oid merger = callable_function("topn_union_agg", 1, call->aggtype);
  if (!OidIsValid(disguise) || !OidIsValid(merger) || !may_be_named(disguise)) {
    return nullptr;
  }
  Oid* types = nullptr;
  int count = 0;
  get_func_signature(disguise, &types, &count);
  const Datum name = CStringGetTextDatum(description_of(call)->name);
  List* arguments =
      list_of({makeNullConst(types[0], -1, InvalidOid),
               makeConst(types[1], -1, DEFAULT_COLLATION_OID, -1, name, false, false)});
  return call_beside(raise, call, disguise, list_concat(arguments, arguments_of(call)));
}

Aggref* revealed(MayRaise raise, const Aggref* call) {
  const auto* name = as<Const>(lsecond(arguments_of(call)));
  name = IsA(name, CoerceToDomain) ? as<Const>(as<CoerceToDomain>(name)->arg) : name;
  if (!IsA(name, Const) || name->constisnull || call->aggdistinct != NIL || call->aggorder != NIL) {
    return nullptr;
  }
  const List* arguments = arguments_of(call, kArgumentsOfDisguise);
  const Oid aggregate =
      real_aggregate(raise, TextDatumGetCString(name->constvalue), arguments, call->aggtype);
  if (!OidIsValid(aggregate)) {
    return nullptr;
  }
  Aggref* real = call_beside(raise, call, aggregate, arguments);
  real->aggvariadic = false;
  real->inputcollid = exprCollation(as(input_of(real)));
  return real;
}

}  // namespace sketch::pg
