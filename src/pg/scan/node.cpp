#include "pg/scan/node.h"

#include "pg/scan/grouping.h"
#include "pg/scan/trial.h"

extern "C" {
#include <access/tableam.h>
#include <commands/explain.h>
#include <executor/executor.h>
#include <nodes/makefuncs.h>
#include <utils/rel.h>
#include <utils/ruleutils.h>
#if PG_VERSION_NUM >= 180000
#include <commands/explain_format.h>
#include <commands/explain_state.h>
#endif
}

namespace sketch::pg {
namespace {

// The three stages, and the loop that drives rows through them.
class Stages {
 public:
  Stages(Arena* arena, ScanState& scan, const ScanPlan& plan, Trial* trial)
      : scan_(scan),
        trial_(trial),
        expected_rows_(plan.expected_rows),
        page_(arena, RelationGetDescr(scan.ss_currentRelation)),
        steps_(arena, page_, scan.ps, plan.conditions),
        grouping_(arena, plan, steps_, scan.ps) {}

  // Fills the slot's columns with the next group. It returns false when there are no more.
  bool next_group(TupleTableSlot& slot) {
    while (!grouping_.pass_on(slot)) {
      if (has_ended_) {
        return false;
      }
      fill_groups();
    }
    return true;
  }

  void restart() {
    steps_.restart();
    grouping_.restart();
    has_ended_ = false;
  }

 private:
  void fill_groups() {
    for (bool has_room = grouping_.finish_batch(); has_room && !has_ended_;) {
      const size_t rows = steps_.next_batch();
      if (rows == 0) {
        has_ended_ = is_called_off() || !next_page();
        continue;
      }
      grouping_.begin_batch(rows);
      has_room = grouping_.finish_batch();
      if (trial_ != nullptr) {
        trial_->count(rows, grouping_.take_count_of_groups(), expected_rows_);
      }
    }
    if (is_called_off()) {
      grouping_.restart();
      has_ended_ = true;
    }
  }

  bool is_called_off() const { return trial_ != nullptr && trial_->should_stop(); }

  bool next_page() {
    if (!server([&](MayRaise raise) { return page_.next_page(raise, scan_.ss_currentScanDesc); })) {
      return false;
    }
    steps_.begin_page();
    return true;
  }

  ScanState& scan_;
  // Null for a scan with no keys.
  Trial* trial_;
  double expected_rows_;
  PageReader page_;
  Steps steps_;
  Grouping grouping_;
  bool has_ended_ = false;
};

struct NodeState {
  CustomScanState base;
  Stages* stages;
  Trial* trial;
  // Null unless the scan is on trial and shares its pages with other processes.
  pg_atomic_uint32* shared_flag;
};

// In shared memory, the flag of the trial comes before the server's own state of the scan.
constexpr size_t kFlagBytes = MAXALIGN(sizeof(pg_atomic_uint32));

ParallelTableScanDesc shared_scan_in(void* shared) {
  return as<ParallelTableScanDescData>(static_cast<char*>(shared) + kFlagBytes);
}

Stages& stages_of(CustomScanState* node) { return *as<NodeState>(node)->stages; }

void begin(CustomScanState* node, EState* executor, int /*flags*/) {
  const ScanPlan plan = ScanPlan::of(*as<CustomScan>(node->ss.ps.plan));
  auto& state = *as<NodeState>(node);
  state.trial = plan.keys != NIL ? &Trial::join(*executor, plan.trial_parameter) : nullptr;
  state.stages = guarded([&] {
    Arena* arena = arena_of(executor->es_query_cxt);
    return create<Stages>(arena, arena, node->ss, plan, state.trial);
  });
}

TupleTableSlot* next_row(CustomScanState* node) {
  ScanState& scan = node->ss;
  // A parallel scan has begun by now, unless the plan ended up with no workers.
  if (scan.ss_currentScanDesc == nullptr) {
    scan.ss_currentScanDesc =
        table_beginscan(scan.ss_currentRelation, scan.ps.state->es_snapshot, 0, nullptr);
  }
  TupleTableSlot* slot = ExecClearTuple(scan.ss_ScanTupleSlot);
  if (!guarded([&] { return stages_of(node).next_group(*slot); })) {
    return nullptr;
  }
  ExecStoreVirtualTuple(slot);
  scan.ps.ps_ExprContext->ecxt_scantuple = slot;
  return scan.ps.ps_ProjInfo != nullptr ? ExecProject(scan.ps.ps_ProjInfo) : slot;
}

void end(CustomScanState* node) {
  if (node->ss.ss_currentScanDesc != nullptr) {
    table_endscan(node->ss.ss_currentScanDesc);
  }
}

void rescan(CustomScanState* node) {
  if (node->ss.ss_currentScanDesc != nullptr) {
    table_rescan(node->ss.ss_currentScanDesc, nullptr);
  }
  guarded([&] { stages_of(node).restart(); });
}

Size shared_size(CustomScanState* node, ParallelContext* /*context*/) {
  return kFlagBytes +
         table_parallelscan_estimate(node->ss.ss_currentRelation, node->ss.ps.state->es_snapshot);
}

void join_shared_scan(CustomScanState* node, shm_toc* /*contents*/, void* shared) {
  node->ss.ss_currentScanDesc =
      table_beginscan_parallel(node->ss.ss_currentRelation, shared_scan_in(shared));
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
  table_parallelscan_initialize(node->ss.ss_currentRelation, shared_scan_in(shared),
                                node->ss.ps.state->es_snapshot);
  join_shared_scan(node, nullptr, shared);
}

void share_scan_again(CustomScanState* node, ParallelContext* /*context*/, void* shared) {
  table_parallelscan_reinitialize(node->ss.ss_currentRelation, shared_scan_in(shared));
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
  if (output->analyze && counts != nullptr && counts->nloops > 0) {
    if (conditions != NIL) {
      ExplainPropertyFloat("Rows Removed by Filter", nullptr, counts->nfiltered1 / counts->nloops,
                           0, output);
    }
    ExplainPropertyFloat("Rows Aggregated", nullptr, counts->nfiltered2 / counts->nloops, 0,
                         output);
  }
}

const CustomExecMethods kExecutionMethods = {
    .CustomName = kScanName,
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

Node* create_state(CustomScan* /*plan*/) {
  auto* state = as<NodeState>(newNode(sizeof(NodeState), T_CustomScanState));
  state->base.methods = &kExecutionMethods;
  return as(state);
}

}  // namespace

const CustomScanMethods kScanMethods = {kScanName, create_state};

}  // namespace sketch::pg
