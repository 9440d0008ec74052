#include "pg/scan/node.h"

#include "pg/scan/grouping.h"

extern "C" {
#include <executor/executor.h>
#include <nodes/makefuncs.h>
#include <utils/rel.h>
#include <utils/ruleutils.h>
}

namespace sketch::pg {
namespace {

// The three stages, and the loop that drives rows through them.
class Stages {
 public:
  Stages(Arena* arena, ScanState& scan, const ScanPlan& plan, Trial* trial, MakeSource make_source)
      : trial_(trial),
        expected_rows_(plan.expected_rows),
        page_(arena, RelationGetDescr(scan.ss_currentRelation)),
        steps_(arena, page_, scan.ps, plan.conditions),
        grouping_(arena, plan, steps_, scan.ps),
        source_(*make_source({arena, scan, plan, page_, trial})) {}

  PageSource& source() { return source_; }

  // Fills the slot's columns with the next group. It returns false when there are no more.
  bool next_group(TupleTableSlot& slot) {
    for (;; fill_groups()) {
      are_groups_due_ = are_groups_due_ && grouping_.pass_on(slot);
      if (are_groups_due_ || source_.pass_on(slot)) {
        return true;
      }
      if (has_ended_) {
        return false;
      }
    }
  }

  void restart() {
    source_.restart();
    steps_.restart();
    grouping_.restart();
    has_ended_ = are_groups_due_ = false;
  }

 private:
  // It stops when there are groups to pass on, here or in the source.
  void fill_groups() {
    bool has_room = grouping_.finish_batch();
    while (has_room && !has_ended_) {
      const size_t rows = steps_.next_batch();
      if (rows == 0) {
        const auto found = is_called_off() ? PageSource::Found::kNothing : source_.advance();
        if (found == PageSource::Found::kGroups) {
          return;
        }
        has_ended_ = found == PageSource::Found::kNothing;
        if (!has_ended_) {
          steps_.begin_page();
        }
        continue;
      }
      source_.count_aggregated(rows);
      grouping_.begin_batch(rows);
      has_room = grouping_.finish_batch();
      if (trial_ != nullptr) {
        trial_->count(rows, grouping_.take_count_of_groups(), expected_rows_);
      }
    }
    are_groups_due_ = true;
    if (is_called_off()) {
      grouping_.restart();
      has_ended_ = true;
    }
  }

  bool is_called_off() const { return trial_ != nullptr && trial_->should_stop(); }

  // Null for a scan with no keys.
  Trial* trial_;
  double expected_rows_;
  PageReader page_;
  Steps steps_;
  Grouping grouping_;
  PageSource& source_;
  bool are_groups_due_ = false;
  bool has_ended_ = false;
};

struct NodeState {
  CustomScanState base;
  MakeSource make_source;
  Stages* stages;
  Trial* trial;
  // Null unless the scan is on trial and shares its pages with other processes.
  pg_atomic_uint32* shared_flag;
};

// In shared memory, the flag of the trial comes before the state of the source.
constexpr size_t kFlagBytes = MAXALIGN(sizeof(pg_atomic_uint32));

void* part_of_source(void* shared) { return static_cast<char*>(shared) + kFlagBytes; }

Stages& stages_of(CustomScanState* node) { return *as<NodeState>(node)->stages; }

// Calls a method of the node's source that may raise a server error.
template <class Method, class... Arguments>
auto ask_source(CustomScanState* node, Method method, Arguments... arguments) {
  return raising(
      [&](MayRaise raise) { return (stages_of(node).source().*method)(raise, arguments...); });
}

void begin(CustomScanState* node, EState* executor, int /*flags*/) {
  const ScanPlan plan = ScanPlan::of(*as<CustomScan>(node->ss.ps.plan));
  auto& state = *as<NodeState>(node);
  state.trial = plan.keys != NIL ? &Trial::join(*executor, plan.trial_parameter) : nullptr;
  state.stages = guarded([&] {
    Arena* arena = arena_of(executor->es_query_cxt);
    return create<Stages>(arena, arena, node->ss, plan, state.trial, state.make_source);
  });
}

TupleTableSlot* next_row(CustomScanState* node) {
  ScanState& scan = node->ss;
  TupleTableSlot* slot = ExecClearTuple(scan.ss_ScanTupleSlot);
  if (!guarded([&] { return stages_of(node).next_group(*slot); })) {
    return nullptr;
  }
  ExecStoreVirtualTuple(slot);
  scan.ps.ps_ExprContext->ecxt_scantuple = slot;
  return scan.ps.ps_ProjInfo != nullptr ? ExecProject(scan.ps.ps_ProjInfo) : slot;
}

void end(CustomScanState* node) { ask_source(node, &PageSource::end); }

void rescan(CustomScanState* node) {
  guarded([&] { stages_of(node).restart(); });
}

Size shared_size(CustomScanState* node, ParallelContext* /*context*/) {
  return kFlagBytes + ask_source(node, &PageSource::shared_size);
}

void join_shared_scan(CustomScanState* node, shm_toc* /*contents*/, void* shared) {
  ask_source(node, &PageSource::join, part_of_source(shared));
  if (auto& state = *as<NodeState>(node); state.trial != nullptr) {
    state.shared_flag = static_cast<pg_atomic_uint32*>(shared);
    state.trial->share_through(state.shared_flag);
  }
}

// The server calls this before it frees the shared memory.
void leave_shared_scan(CustomScanState* node) {
  if (auto& state = *as<NodeState>(node); state.shared_flag != nullptr) {
    state.trial->stop_sharing(std::exchange(state.shared_flag, nullptr));
  }
}

void share_scan(CustomScanState* node, ParallelContext* /*context*/, void* shared) {
  pg_atomic_init_u32(static_cast<pg_atomic_uint32*>(shared), 0);
  ask_source(node, &PageSource::share, part_of_source(shared));
  join_shared_scan(node, nullptr, shared);
}

void share_scan_again(CustomScanState* node, ParallelContext* /*context*/, void* shared) {
  ask_source(node, &PageSource::share_again, part_of_source(shared));
}

void explain(CustomScanState* node, List* ancestors, ExplainState* output) {
  Plan* plan = node->ss.ps.plan;
  List* context = set_deparse_context_plan(output->deparse_cxt, plan, ancestors);
  const auto text = [&](void* expression) {
    return deparse_expression(as(expression), context, output->verbose, false);
  };
  const ScanPlan parts = ScanPlan::of(*as<CustomScan>(plan));
  List* conditions = parts.conditions;
  List* keys = NIL;
  for (Expr* key : Each<Expr>(parts.keys)) {
    keys = lappend(keys, text(key));
  }
  if (keys != NIL) {
    ExplainPropertyList("Group Key", keys, output);
  }
  if (conditions != NIL) {
    ExplainPropertyText("Filter", text(make_ands_explicit(conditions)), output);
  }
  const Instrumentation* counts = node->ss.ps.instrument;
  if (output->analyze && counts != nullptr && counts->nloops > 0 && conditions != NIL) {
    ExplainPropertyFloat("Rows Removed by Filter", nullptr, counts->nfiltered1 / counts->nloops, 0,
                         output);
  }
  ask_source(node, &PageSource::explain, output);
}

}  // namespace

CustomExecMethods execution_methods(const char* name) {
  return {
      .CustomName = name,
      .BeginCustomScan = begin,
      .ExecCustomScan = next_row,
      .EndCustomScan = end,
      .ReScanCustomScan = rescan,
      .MarkPosCustomScan = nullptr,
      .RestrPosCustomScan = nullptr,
      .EstimateDSMCustomScan = shared_size,
      .InitializeDSMCustomScan = share_scan,
      .ReInitializeDSMCustomScan = share_scan_again,
      .InitializeWorkerCustomScan = join_shared_scan,
      .ShutdownCustomScan = leave_shared_scan,
      .ExplainCustomScan = explain,
  };
}

Node* create_scan_state(const CustomExecMethods& methods, MakeSource make_source) {
  auto* state = as<NodeState>(newNode(sizeof(NodeState), T_CustomScanState));
  state->base.methods = &methods;
  state->make_source = make_source;
  return as(state);
}

}  // namespace sketch::pg
