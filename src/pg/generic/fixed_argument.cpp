#include "pg/generic/fixed_argument.h"

extern "C" {
#include <executor/executor.h>
#include <lib/ilist.h>
}

namespace sketch::pg {
namespace {

// The parameters that keep their first value in one executor. It lives in that executor's memory.
struct FixedParameters {
  dlist_node link;
  MemoryContext executor_memory;
  Bitmapset* numbers;
  MemoryContextCallback on_end;
};

dlist_head executors = DLIST_STATIC_INIT(executors);
ExecutorStart_hook_type earlier_start_hook = nullptr;

// ExecReScan() runs an InitPlan again only if a parameter that it takes from outside has changed.
bool runs_at_most_once(const SubPlanState* init_plan) {
  return init_plan != nullptr && init_plan->subplan->subLinkType == EXPR_SUBLINK &&
         init_plan->subplan->parParam == NIL && bms_is_empty(init_plan->planstate->plan->extParam);
}

// Until an InitPlan has run, the parameter that it will set points to it.
void note_fixed_parameters(const EState& executor) {
  MemoryContext caller = MemoryContextSwitchTo(executor.es_query_cxt);
  Bitmapset* numbers = nullptr;
  for (int i = 0; i < list_length(executor.es_plannedstmt->paramExecTypes); ++i) {
    if (runs_at_most_once(static_cast<SubPlanState*>(executor.es_param_exec_vals[i].execPlan))) {
      numbers = bms_add_member(numbers, i);
    }
  }
  if (numbers != nullptr) {
    auto* fixed = static_cast<FixedParameters*>(palloc(sizeof(FixedParameters)));
    const auto unlist = [](void* link) { dlist_delete(static_cast<dlist_node*>(link)); };
    *fixed = {{}, executor.es_query_cxt, numbers, {unlist, &fixed->link, nullptr}};
    dlist_push_head(&executors, &fixed->link);
    MemoryContextRegisterResetCallback(executor.es_query_cxt, &fixed->on_end);
  }
  MemoryContextSwitchTo(caller);
}

void start_executor(QueryDesc* query, int flags) {
  (earlier_start_hook != nullptr ? earlier_start_hook : standard_ExecutorStart)(query, flags);
  if (query->estate != nullptr) {
    note_fixed_parameters(*query->estate);
  }
}

// A call belongs to the executor in whose memory it was prepared.
bool is_fixed(const Param& parameter, MemoryContext call_memory) {
  // A PL/pgSQL variable is an external parameter, and a transition function's are numbered -1.
  if (parameter.paramkind != PARAM_EXEC || parameter.paramid < 0) {
    return false;
  }
  for (dlist_node* each = executors.head.next; each != &executors.head; each = each->next) {
    const auto* fixed = reinterpret_cast<FixedParameters*>(each);
    if (fixed->executor_memory == call_memory) {
      return bms_is_member(parameter.paramid, fixed->numbers);
    }
  }
  return false;
}

}  // namespace

void watch_executors() { earlier_start_hook = std::exchange(ExecutorStart_hook, start_executor); }

const Expr* first_argument_of(Call call) {
  const FmgrInfo& function = *call.info()->flinfo;
  const auto* expression = as<FuncExpr>(function.fn_expr);
  const bool is_known =
      expression != nullptr && IsA(expression, FuncExpr) && expression->funcid == function.fn_oid;
  return is_known ? without_relabeling(as<Expr>(linitial(expression->args))) : nullptr;
}

bool has_fixed_first_argument(Call call) {
  const Expr* argument = first_argument_of(call);
  return argument != nullptr &&
         (IsA(argument, Const) ||
          (IsA(argument, Param) && is_fixed(*as<Param>(argument), call.info()->flinfo->fn_mcxt)));
}

}  // namespace sketch::pg
