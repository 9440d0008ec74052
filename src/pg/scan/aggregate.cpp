#include "pg/scan/aggregate.h"

#include <algorithm>

#include "pg/planner/aggregates.h"
#include "pg/planner/expressions.h"

extern "C" {
#include <catalog/objectaccess.h>
#include <catalog/pg_aggregate.h>
#include <catalog/pg_proc.h>
#include <executor/executor.h>
#include <miscadmin.h>
#include <parser/parse_agg.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/syscache.h>
}

namespace sketch::pg {
namespace {

// The Finalize step checks the user's right to the aggregate, but sees none of these functions.
void check_owner_may_call(MayRaise, const Aggref& call, Oid function) {
  const Oid owner = GetSysCacheOid1(PROCOID, Anum_pg_proc_proowner, call.aggfnoid);
  if (!may_execute(owner, function)) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, get_func_name(function));
  }
  InvokeFunctionExecuteHook(function);
}

}  // namespace

Aggregate::Aggregate(Arena* arena, const Aggref& call, size_t state, Steps& steps, AggState* caller)
    : caller_(caller), transition_number_(call.aggtransno), state_(state), arguments_(arena) {
  const OwnAggregate* ours = server([&](MayRaise raise) {
    look_up(raise, call);
    return description_of(&call);
  });
  add_batch_ = ours != nullptr ? ours->add_batch : nullptr;
  if (call.aggfilter != nullptr) {
    filter_ = &steps.column_of(call.aggfilter);
  }
  for (const TargetEntry* argument : Each<TargetEntry>(call.args)) {
    // Parameters that may change have to be checked on every row.
    if (ours != nullptr && arguments_.size() >= ours->first_parameter() &&
        !Steps::is_constant(argument->expr)) {
      add_batch_ = nullptr;
    }
    arguments_.push_back(&steps.column_of(argument->expr, filter_));
  }
}

void Aggregate::look_up(MayRaise raise, const Aggref& call) {
  HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(call.aggfnoid));
  if (!HeapTupleIsValid(tuple)) {
    elog(ERROR, "cache lookup failed for aggregate %u", call.aggfnoid);
  }
  const auto& catalog = *as<FormData_pg_aggregate>(GETSTRUCT(tuple));
  is_count_ = call.aggfnoid == F_COUNT_ || call.aggfnoid == F_COUNT_ANY;
  state_type_ = ValueType::of(raise, call.aggtranstype);

  std::array<Oid, FUNC_MAX_ARGS> types{};
  const int count = get_aggregate_argtypes(as<Aggref>(&call), types.data());
  Expr* expression = nullptr;
  build_aggregate_transfn_expr(types.data(), count, 0, call.aggvariadic, call.aggtranstype,
                               call.inputcollid, catalog.aggtransfn, InvalidOid, &expression,
                               nullptr);
  transition_ = checked_call(raise, call, expression);
  if (OidIsValid(catalog.aggserialfn)) {
    build_aggregate_serialfn_expr(catalog.aggserialfn, &expression);
    serial_ = checked_call(raise, call, expression);
  }

  const Datum initial =
      SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &initial_.isnull);
  if (!initial_.isnull) {
    Oid input = InvalidOid;
    Oid parameter = InvalidOid;
    getTypeInputInfo(call.aggtranstype, &input, &parameter);
    initial_.value = OidInputFunctionCall(input, TextDatumGetCString(initial), parameter, -1);
  }
  ReleaseSysCache(tuple);
}

FunctionCallInfo Aggregate::checked_call(MayRaise raise, const Aggref& call, Expr* function) const {
  check_owner_may_call(raise, call, as<FuncExpr>(function)->funcid);
  return prepare_call(raise, function, as(caller_));
}

size_t Aggregate::add(std::span<const Run> runs, size_t most_bytes) {
  MemoryContext memory = caller_->curaggcontext->ecxt_per_tuple_memory;
  const BatchInput input{runs, state_, arguments_, filter_, memory, most_bytes};
  if (is_count_) {
    count(input);
    return runs.size();
  }
  MemoryContext scratch = caller_->tmpcontext->ecxt_per_tuple_memory;
  const CallArena in_scratch(arena_of(scratch));
  if (add_batch_ != nullptr) {
    for (size_t i = 0; i < arguments_.size(); ++i) {
      transition_->args[1 + i] = (*arguments_[i])[0];
    }
    // A bad type or parameter is an error only once a row reaches the aggregate.
    const bool has_rows = std::any_of(runs.begin(), runs.end(), [&](const Run& run) {
      return input.first_row_of(run) < run.end;
    });
    if (const size_t taken = has_rows ? add_batch_(Call(transition_), input) : runs.size()) {
      MemoryContextReset(scratch);
      return taken;
    }
    add_batch_ = nullptr;
  }
  return server([&](MayRaise raise) {
    return input.take_runs([&](const Run& run) {
      for (size_t row = run.begin; row < run.end; ++row) {
        if (input.passes(row)) {
          advance(raise, run.states[state_], row);
          MemoryContextReset(scratch);
        }
      }
    });
  });
}

void Aggregate::count(const BatchInput& input) const {
  for (const Run& run : input.runs) {
    int64 counted = run.end - run.begin;
    const bool may_skip_rows =
        filter_ != nullptr || (!arguments_.empty() && arguments_[0]->has_null(run.begin, run.end));
    for (size_t row = run.begin; row < run.end && may_skip_rows; ++row) {
      counted -= !input.passes(row) || (!arguments_.empty() && arguments_[0]->nulls[row]) ? 1 : 0;
    }
    GroupState& state = run.states[state_];
    state = {Int64GetDatum(DatumGetInt64(state.value) + counted), false, true};
  }
}

Datum Aggregate::kept(MayRaise raise, Datum value) const {
  Arena* arena = arena_of(caller_->curaggcontext->ecxt_per_tuple_memory);
  return copy_datum(raise, arena, value, state_type_);
}

void Aggregate::begin(MayRaise raise, GroupState& state) const {
  if (!state.has_begun && !initial_.isnull) {
    state = {kept(raise, initial_.value), false, true};
  }
}

// This follows the rules of CREATE AGGREGATE for strict functions and for a NULL initial state.
void Aggregate::advance(MayRaise raise, GroupState& state, size_t row) {
  CHECK_FOR_INTERRUPTS();
  begin(raise, state);
  bool has_null = false;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    has_null |= (transition_->args[1 + i] = (*arguments_[i])[row]).isnull;
  }
  if (transition_->flinfo->fn_strict && (has_null || state.is_null)) {
    if (!has_null && !state.has_begun) {
      state = {kept(raise, transition_->args[1].value), false, true};
    }
    return;
  }
  transition_->args[0] = {state.value, state.is_null};
  transition_->isnull = false;
  Datum next = FunctionCallInvoke(transition_);
  if (!state_type_.by_value && next != state.value) {
    next = transition_->isnull ? 0 : kept(raise, next);
    if (!state.is_null) {
      pfree(DatumGetPointer(state.value));
    }
  }
  state = {next, transition_->isnull, true};
}

NullableDatum Aggregate::serialized(MayRaise, const GroupState* states) {
  const GroupState& state = states[state_];
  if (!state.has_begun) {
    return initial_;
  }
  if (serial_ == nullptr || state.is_null) {
    return {state.value, state.is_null};
  }
  serial_->args[0] = {state.value, false};
  serial_->isnull = false;
  const Datum bytes = FunctionCallInvoke(serial_);
  return {bytes, serial_->isnull};
}

}  // namespace sketch::pg
