#include "pg/scan/node.h"

#include "pg/scan/grouping.h"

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
  Stages(Arena* arena, ScanState& scan, const ScanPlan& plan)
      : scan_(scan),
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
    while (grouping_.finish_batch()) {
      const size_t rows = steps_.next_batch();
      grouping_.begin_batch(rows);
      if (rows == 0 && !next_page()) {
        has_ended_ = true;
        return;
      }
    }
  }

  bool next_page() {
    if (!server([&](MayRaise raise) { return page_.next_page(raise, scan_.ss_currentScanDesc); })) {
      return false;
    }
    steps_.begin_page();
    return true;
  }

  ScanState& scan_;
  PageReader page_;
  Steps steps_;
  Grouping grouping_;
  bool has_ended_ = false;
};

struct NodeState {
  CustomScanState base;
  Stages* stages;
};

Stages& stages_of(CustomScanState* node) { return *as<NodeState>(node)->stages; }

void begin(CustomScanState* node, EState* executor, int /*flags*/) {
  const ScanPlan plan = ScanPlan::of(*as<CustomScan>(node->ss.ps.plan));
  as<NodeState>(node)->stages = guarded([&] {
    Arena* arena = arena_of(executor->es_query_cxt);
    return create<Stages>(arena, arena, node->ss, plan);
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
  return table_parallelscan_estimate(node->ss.ss_currentRelation, node->ss.ps.state->es_snapshot);
}

void join_shared_scan(CustomScanState* node, shm_toc* /*contents*/, void* shared) {
  node->ss.ss_currentScanDesc =
      table_beginscan_parallel(node->ss.ss_currentRelation, as<ParallelTableScanDescData>(shared));
}

void share_scan(CustomScanState* node, ParallelContext* /*context*/, void* shared) {
  table_parallelscan_initialize(node->ss.ss_currentRelation, as<ParallelTableScanDescData>(shared),
                                node->ss.ps.state->es_snapshot);
  join_shared_scan(node, nullptr, shared);
}

void share_scan_again(CustomScanState* node, ParallelContext* /*context*/, void* shared) {
  table_parallelscan_reinitialize(node->ss.ss_currentRelation,
                                  as<ParallelTableScanDescData>(shared));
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
    .ShutdownCustomScan = nullptr,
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
