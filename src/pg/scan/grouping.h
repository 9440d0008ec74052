// The last stage of the batched scan. It takes batches into groups, and passes the groups on
// whenever memory is full. It never spills, because the server's Finalize step can.
#pragma once

#include "pg/scan/aggregate.h"
#include "pg/scan/groups.h"
#include "pg/scan/plan.h"

namespace sketch::pg {

class Grouping {
 public:
  // It asks the steps for the columns that it needs.
  Grouping(Arena* arena, const ScanPlan& plan, Steps& steps, PlanState& node);

  // Takes the rows that the columns hold now.
  void begin_batch(size_t rows);
  // Adds what is left of the batch. It returns false if the groups must be passed on first.
  bool finish_batch();

  // How many groups have begun since this was last asked.
  size_t take_count_of_groups() { return std::exchange(groups_begun_, 0); }
  // Fills the slot with the next group. After the last, it forgets them all and returns false.
  bool pass_on(TupleTableSlot& slot);
  void restart();

 private:
  void add_aggregate(const Aggref& call, Steps& steps);
  MemoryContext memory() const { return caller_->curaggcontext->ecxt_per_tuple_memory; }
  void forget_groups();

  PlanState& node_;
  // It stands in for the Agg node that transition functions expect, and owns the groups' memory.
  AggState* caller_;
  size_t keys_;
  Vector<Groups::Source> group_values_;
  Vector<Aggregate> aggregates_;
  // For each of the plan's aggregates, this says which of those above keeps its state.
  Vector<size_t> outputs_;

  Groups* groups_ = nullptr;
  size_t groups_begun_ = 0;
  size_t groups_given_ = 0;

  size_t rows_ = 0;
  Vector<Run> runs_;
  // The aggregate that the batch has reached, and the run that it has reached.
  size_t next_aggregate_ = 0;
  size_t next_run_ = 0;
};

// Puts a group into the node's row: its keys and carried columns, and state_of(i) for each
// aggregate.
template <class StateOf>
void fill_slot(TupleTableSlot& slot, std::span<const NullableDatum> values, size_t aggregates,
               StateOf state_of) {
  std::fill_n(slot.tts_isnull, slot.tts_tupleDescriptor->natts, true);
  for (size_t i = 0; i < values.size() + aggregates; ++i) {
    const NullableDatum value = i < values.size() ? values[i] : state_of(i - values.size());
    slot.tts_values[i] = value.value;
    slot.tts_isnull[i] = value.isnull;
  }
}

// When the groups take more than this, they are passed on.
size_t group_memory_limit();

}  // namespace sketch::pg
