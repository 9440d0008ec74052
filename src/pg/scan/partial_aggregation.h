// The work of the batched scan: it takes batches into groups until memory is full, passes those
// groups on, and starts afresh. It never spills, because the server's Finalize step can.
#pragma once

#include "pg/scan/aggregate.h"
#include "pg/scan/groups.h"

namespace sketch::pg {

class PartialAggregation {
 public:
  PartialAggregation(Arena* arena, ScanState& scan);

  // Fills the slot's columns with the next group. It returns false when there are no more.
  bool next_group(TupleTableSlot& slot);
  void restart();

 private:
  // Where one of the node's columns comes from: an aggregate, or a value that each group keeps.
  struct Output {
    bool is_aggregate;
    size_t index;
  };

  Output output_for(const TargetEntry& entry);
  void fill_groups();
  void forget_groups();

  ScanState& scan_;
  // It stands in for the Agg node that transition functions expect, and owns the groups' memory.
  AggState* caller_;
  BatchSource source_;
  Vector<Aggregate> aggregates_;
  Vector<int> state_numbers_;
  Vector<Groups::Source> group_values_;
  size_t keys_ = 0;
  Vector<Output> outputs_;
  Vector<Run> runs_;

  Groups* groups_ = nullptr;
  size_t groups_given_ = 0;
  bool has_ended_ = false;
  // While this counts down, keys are not looked up, because they were found hardly to repeat.
  size_t batches_without_lookup_ = 0;
};

}  // namespace sketch::pg
