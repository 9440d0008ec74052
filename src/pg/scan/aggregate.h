// One aggregate of the batched scan.
#pragma once

#include "pg/generic/own_aggregate.h"
#include "pg/scan/steps.h"

namespace sketch::pg {

// Ours take whole batches, and so does count(). Any other goes through its transition function, as
// it would in the server's Agg node.
class Aggregate {
 public:
  // Transition functions are told that `caller` is the node that calls them.
  Aggregate(Arena* arena, const Aggref& call, size_t state, Steps& steps, AggState* caller);

  bool serves(const Aggref& call) const { return call.aggtransno == transition_number_; }
  // Returns how many runs it took, which is all of them unless the groups outgrew `most_bytes`.
  size_t add(std::span<const Run> runs, size_t most_bytes);
  // The state as a partial aggregate gives it.
  NullableDatum serialized(MayRaise raise, const GroupState* states);

 private:
  void look_up(MayRaise, const Aggref& call);
  FunctionCallInfo checked_call(MayRaise raise, const Aggref& call, Expr* function) const;
  void count(const BatchInput& input) const;
  void begin(MayRaise, GroupState& state) const;
  void advance(MayRaise raise, GroupState& state, size_t row);
  Datum kept(MayRaise, Datum value) const;

  AggState* caller_;
  int transition_number_;
  size_t state_;
  const Column* filter_ = nullptr;
  Vector<const Column*> arguments_;

  FunctionCallInfo transition_ = nullptr;
  FunctionCallInfo serial_ = nullptr;
  size_t (*add_batch_)(Call, const BatchInput&) = nullptr;
  bool is_count_ = false;

  NullableDatum initial_{0, true};
  ValueType state_type_{};
};

}  // namespace sketch::pg
