#include "pg/paths/choice.h"

#include "pg/scan/trial.h"

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
#include <optimizer/cost.h>
#include <optimizer/tlist.h>
}

namespace sketch::pg {
namespace {

constexpr const char* kChoiceName = "SketchChoice";

struct ChoiceState {
  CustomScanState base;
  PlanState* running;
  // Null if there is no ordinary plan.
  Trial* trial;
  bool is_on_trial;
};

void begin_choice(CustomScanState* node, EState* executor, int flags) {
  auto& state = *as<ChoiceState>(node);
  const auto* plan = as<CustomScan>(node->ss.ps.plan);
  if (list_length(plan->custom_plans) > 1) {
    state.trial = &Trial::begin(*executor, linitial_int(plan->custom_private));
    state.is_on_trial = true;
  }
  for (Plan* child : Each<Plan>(plan->custom_plans)) {
    node->custom_ps = lappend(node->custom_ps, ExecInitNode(child, executor, flags));
  }
  state.running = as<PlanState>(linitial(node->custom_ps));
}

// The batched plan hashes or sorts all of its input before it gives a row, so the trial is over by
// then.
TupleTableSlot* next_group(ChoiceState& state) {
  TupleTableSlot* group = ExecProcNode(state.running);
  if (std::exchange(state.is_on_trial, false) && state.trial->has_failed()) {
    state.running = as<PlanState>(lsecond(state.base.custom_ps));
    group = ExecProcNode(state.running);
  }
  return group;
}

TupleTableSlot* next_chosen_row(CustomScanState* node) {
  PlanState& plan = node->ss.ps;
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    TupleTableSlot* group = next_group(*as<ChoiceState>(node));
    if (TupIsNull(group)) {
      return nullptr;
    }
    // The expressions were compiled for a virtual slot, and an Agg or Group node's result is one.
    Assert(TTS_IS_VIRTUAL(group));
    ResetExprContext(plan.ps_ExprContext);
    plan.ps_ExprContext->ecxt_scantuple = group;
    if (ExecQual(plan.qual, plan.ps_ExprContext)) {
      return plan.ps_ProjInfo != nullptr ? ExecProject(plan.ps_ProjInfo) : group;
    }
    InstrCountFiltered1(&plan, 1);
  }
}

void end_choice(CustomScanState* node) {
  for (PlanState* child : Each<PlanState>(node->custom_ps)) {
    ExecEndNode(child);
  }
}

// Once the ordinary plan has taken over, it serves every later scan too.
void rescan_choice(CustomScanState* node) {
  auto& state = *as<ChoiceState>(node);
  if (state.trial != nullptr && state.running == linitial(node->custom_ps)) {
    state.trial->forget_counts();
    state.is_on_trial = true;
  }
  if (node->ss.ps.chgParam != nullptr) {
    for (PlanState* child : Each<PlanState>(node->custom_ps)) {
      UpdateChangedParamSet(child, node->ss.ps.chgParam);
    }
  }
  // A child whose parameters have changed starts again by itself.
  if (state.running->chgParam == nullptr) {
    ExecReScan(state.running);
  }
}

const CustomExecMethods kChoiceExecution = [] {
  CustomExecMethods methods{};
  methods.CustomName = kChoiceName;
  methods.BeginCustomScan = begin_choice;
  methods.ExecCustomScan = next_chosen_row;
  methods.EndCustomScan = end_choice;
  methods.ReScanCustomScan = rescan_choice;
  return methods;
}();

Node* create_choice_state(CustomScan* /*plan*/) {
  auto* state = as<ChoiceState>(newNode(sizeof(ChoiceState), T_CustomScanState));
  state->base.methods = &kChoiceExecution;
  return as(state);
}

// The server tests the cheapest conditions first, and keeps the order of those that cost alike.
List* cheapest_first(PlannerInfo* root, const List* conditions) {
  const auto cost_of = [&](void* condition) {
    QualCost cost;
    cost_qual_eval_node(&cost, as(condition), root);
    return cost.per_tuple;
  };
  List* ordered = NIL;
  for (Node* condition : Each<Node>(conditions)) {
    int place = list_length(ordered);
    while (place > 0 && cost_of(list_nth(ordered, place - 1)) > cost_of(condition)) {
      --place;
    }
    ordered = list_insert_nth(ordered, place, condition);
  }
  return ordered;
}

Plan* make_choice_plan(PlannerInfo* root, RelOptInfo* /*rel*/, CustomPath* path, List* target_list,
                       List* /*clauses*/, List* children) {
  CustomScan* choice = makeNode(CustomScan);
  choice->methods = &kChoiceMethods;
  choice->flags = path->flags;
  choice->scan.plan.targetlist = target_list;
  choice->scan.plan.qual = cheapest_first(root, as<List>(lsecond(path->custom_private)));
  choice->custom_plans = children;
  choice->custom_scan_tlist = as<List>(lthird(path->custom_private));
  choice->custom_private = as<List>(linitial(path->custom_private));
  return &choice->scan.plan;
}

const CustomPathMethods kChoicePathMethods = {kChoiceName, make_choice_plan, nullptr};

// It is a copy, because add_path() frees the original when it finds a cheaper path.
template <class Grouping>
Path* giving_only(const Grouping& original, PathTarget* columns) {
  auto* copy = new (palloc(sizeof original)) Grouping(original);
  copy->path.pathtarget = columns;
  copy->qual = NIL;
  return &copy->path;
}

CustomPath* choice_over(Path* groups, PathTarget* columns, PathTarget* result, List* having,
                        int trial_parameter) {
  CustomPath* choice = makeNode(CustomPath);
  choice->methods = &kChoicePathMethods;
#if PG_VERSION_NUM >= 150000
  choice->flags = CUSTOMPATH_SUPPORT_PROJECTION;
#endif
  choice->path = *groups;
  choice->path.type = T_CustomPath;
  choice->path.pathtype = T_CustomScan;
  choice->path.pathtarget = result;
  choice->custom_paths = lappend(NIL, groups);
  choice->custom_private =
      list_of({lappend_int(NIL, trial_parameter), having, make_tlist_from_pathtarget(columns)});
  return choice;
}

}  // namespace

const CustomScanMethods kChoiceMethods = {kChoiceName, create_choice_state};

Path* create_choice_path(const AggPath& batched, const Path* ordinary, PathTarget* columns,
                         int trial_parameter) {
  CustomPath* choice = choice_over(giving_only(batched, columns), columns, batched.path.pathtarget,
                                   batched.qual, trial_parameter);
  if (ordinary != nullptr) {
    choice->custom_paths =
        lappend(choice->custom_paths, IsA(ordinary, GroupPath)
                                          ? giving_only(*as<GroupPath>(ordinary), columns)
                                          : giving_only(*as<AggPath>(ordinary), columns));
    choice->path.parallel_safe = batched.path.parallel_safe && ordinary->parallel_safe;
  }
  return &choice->path;
}

Path* create_renaming_path(Path* groups, PathTarget* columns, PathTarget* result, List* having) {
  constexpr int kNoTrial = -1;
  return &choice_over(groups, columns, result, having, kNoTrial)->path;
}

}  // namespace sketch::pg
