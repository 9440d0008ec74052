#include "pg/scan/partial_aggregation.h"

#include <algorithm>

#include "pg/scan/node.h"

extern "C" {
#include <executor/executor.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
}

namespace sketch::pg {
namespace {

// After this many rows, the node looks at whether its groups repeat.
constexpr size_t kTrialRows = 32768;
constexpr size_t kBatchesBetweenTrials = 8192;

AggState* make_caller(EState* executor) {
  return server([&] {
    AggState* caller = makeNode(AggState);
    caller->curaggcontext = CreateWorkExprContext(executor);
    caller->tmpcontext = CreateExprContext(executor);
    return caller;
  });
}

}  // namespace

PartialAggregation::PartialAggregation(Arena* arena, ScanState& scan)
    : scan_(scan),
      caller_(make_caller(scan.ps.state)),
      source_(arena, scan),
      aggregates_(arena),
      state_numbers_(arena),
      group_values_(arena),
      outputs_(arena),
      runs_(arena) {
  for (const TargetEntry* entry :
       Each<TargetEntry>(as<CustomScan>(scan.ps.plan)->custom_scan_tlist)) {
    if (entry->resjunk) {
      source_.add_condition(entry->expr);
    } else {
      outputs_.push_back(output_for(*entry));
    }
  }
}

PartialAggregation::Output PartialAggregation::output_for(const TargetEntry& entry) {
  if (IsA(entry.expr, Aggref)) {
    // Calls such as sum(x) and avg(x) may share one state.
    const auto& call = *as<Aggref>(entry.expr);
    const size_t index = std::find(state_numbers_.begin(), state_numbers_.end(), call.aggtransno) -
                         state_numbers_.begin();
    if (index == aggregates_.size()) {
      state_numbers_.push_back(call.aggtransno);
      aggregates_.emplace_back(runs_.get_allocator().arena(), call, index, source_, caller_);
    }
    return {true, index};
  }
  Groups::Source value{&source_.column_of(entry.expr), 0, false};
  server([&] { get_typlenbyval(exprType(as(entry.expr)), &value.length, &value.by_value); });
  group_values_.push_back(value);
  // The plan lists the keys first.
  keys_ += entry.ressortgroupref != 0 ? 1 : 0;
  return {false, group_values_.size() - 1};
}

bool PartialAggregation::next_group(TupleTableSlot& slot) {
  while (groups_ == nullptr || groups_given_ == groups_->all().size()) {
    forget_groups();
    if (has_ended_) {
      return false;
    }
    fill_groups();
  }
  const Groups::Group& group = groups_->all()[groups_given_++];
  ResetExprContext(scan_.ps.ps_ExprContext);
  std::fill_n(slot.tts_isnull, slot.tts_tupleDescriptor->natts, true);
  return server_in(arena_of(scan_.ps.ps_ExprContext->ecxt_per_tuple_memory), [&](MayRaise raise) {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const auto [is_aggregate, index] = outputs_[i];
      const NullableDatum value =
          is_aggregate ? aggregates_[index].serialized(raise, group.states) : group.values[index];
      slot.tts_values[i] = value.value;
      slot.tts_isnull[i] = value.isnull;
    }
    return true;
  });
}

void PartialAggregation::fill_groups() {
  MemoryContext memory = caller_->curaggcontext->ecxt_per_tuple_memory;
  groups_ =
      create<Groups>(arena_of(memory), arena_of(memory), group_values_, keys_, aggregates_.size());
  const size_t limit = group_memory_limit();
  const bool looks_up = batches_without_lookup_ == 0;
  size_t all_rows = 0;
  while (const size_t rows = source_.next_batch()) {
    groups_->divide(rows, looks_up, runs_);
    for (Aggregate& aggregate : aggregates_) {
      aggregate.add(runs_);
    }
    if (!looks_up) {
      --batches_without_lookup_;
      return;
    }
    all_rows += rows;
    // One group needs its memory whatever is done with it.
    const size_t groups = groups_->all().size();
    const bool is_full = groups > 1 && MemoryContextMemAllocated(memory, true) > limit;
    if ((is_full || all_rows >= kTrialRows) && groups > all_rows - all_rows / 16) {
      batches_without_lookup_ = kBatchesBetweenTrials;
      return;
    }
    if (is_full) {
      return;
    }
  }
  has_ended_ = true;
}

void PartialAggregation::forget_groups() {
  groups_ = nullptr;
  groups_given_ = 0;
  server([&] { ReScanExprContext(caller_->curaggcontext); });
}

void PartialAggregation::restart() {
  forget_groups();
  source_.restart();
  has_ended_ = false;
  batches_without_lookup_ = 0;
}

}  // namespace sketch::pg
