#include "pg/scan/grouping.h"

#include <algorithm>

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
#include <utils/memutils.h>
}

namespace sketch::pg {
namespace {

AggState* make_caller(EState* executor) {
  return server([&] {
    AggState* caller = makeNode(AggState);
    caller->curaggcontext = CreateWorkExprContext(executor);
    caller->tmpcontext = CreateExprContext(executor);
    return caller;
  });
}

}  // namespace

size_t group_memory_limit() { return 2 * get_hash_memory_limit(); }

Grouping::Grouping(Arena* arena, const ScanPlan& plan, Steps& steps, PlanState& node)
    : node_(node),
      caller_(make_caller(node.state)),
      keys_(list_length(plan.keys)),
      group_values_(arena),
      aggregates_(arena),
      outputs_(arena),
      runs_(arena) {
  for (const List* values : {plan.keys, plan.carried}) {
    for (Expr* value : Each<Expr>(values)) {
      group_values_.push_back(Groups::Source::of(steps.column_of(value), as(value)));
    }
  }
  for (const Aggref* call : Each<Aggref>(plan.aggregates)) {
    add_aggregate(*call, steps);
  }
}

// Calls such as sum(x) and avg(x) may share one state.
void Grouping::add_aggregate(const Aggref& call, Steps& steps) {
  const auto shared = std::find_if(aggregates_.begin(), aggregates_.end(),
                                   [&](const Aggregate& each) { return each.serves(call); });
  outputs_.push_back(shared - aggregates_.begin());
  if (shared == aggregates_.end()) {
    aggregates_.emplace_back(runs_.get_allocator().arena(), call, outputs_.back(), steps, caller_);
  }
}

void Grouping::begin_batch(size_t rows) {
  rows_ = rows;
  runs_.clear();
  next_aggregate_ = next_run_ = 0;
}

// One page can hold hundreds of groups that each grow by megabytes, so memory may fill in
// mid-batch. The Finalize step merges each aggregate by itself, so it is no matter that they stop
// unevenly.
bool Grouping::finish_batch() {
  if (rows_ == 0) {
    return true;
  }
  if (groups_ == nullptr) {
    Arena* arena = arena_of(memory());
    groups_ = create<Groups>(arena, arena, group_values_, keys_, aggregates_.size());
  }
  const size_t groups_before = groups_->all().size();
  groups_->divide(rows_, runs_);
  groups_begun_ += groups_->all().size() - groups_before;
  // Passing a single group on would free nothing, since its next row would begin it again.
  const size_t limit = groups_->all().size() > 1 ? group_memory_limit() : SIZE_MAX;
  for (; next_aggregate_ < aggregates_.size(); ++next_aggregate_, next_run_ = 0) {
    next_run_ += aggregates_[next_aggregate_].add(std::span(runs_).subspan(next_run_), limit);
    if (next_run_ < runs_.size()) {
      return false;
    }
  }
  rows_ = 0;
  return MemoryContextMemAllocated(memory(), true) <= limit;
}

bool Grouping::pass_on(TupleTableSlot& slot) {
  if (groups_ == nullptr || groups_given_ == groups_->all().size()) {
    forget_groups();
    return false;
  }
  const Groups::Group& group = groups_->all()[groups_given_++];
  ResetExprContext(node_.ps_ExprContext);
  return server_in(arena_of(node_.ps_ExprContext->ecxt_per_tuple_memory), [&](MayRaise raise) {
    fill_slot(slot, std::span(group.values, group_values_.size()), outputs_.size(),
              [&](size_t i) { return aggregates_[outputs_[i]].serialized(raise, group.states); });
    return true;
  });
}

void Grouping::forget_groups() {
  groups_ = nullptr;
  groups_given_ = 0;
  server([&] { ReScanExprContext(caller_->curaggcontext); });
}

void Grouping::restart() {
  forget_groups();
  begin_batch(0);
}

}  // namespace sketch::pg
