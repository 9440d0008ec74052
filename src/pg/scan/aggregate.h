// One aggregate of the batched scan.
#pragma once

#include "pg/generic/transition.h"
#include "pg/scan/batch_source.h"

namespace sketch::pg {

// Ours take whole batches, and so does count(). Any other goes through its transition function, as
// it would in the server's Agg node.
class Aggregate {
 public:
  // Transition functions are told that `caller` is the node that calls them.
  Aggregate(Arena* arena, const Aggref& call, size_t state, BatchSource& source, AggState* caller);

  void add(std::span<const Run> runs);
  // The state as a partial aggregate gives it.
  NullableDatum serialized(MayRaise raise, const GroupState* states);

 private:
  void look_up(MayRaise, const Aggref& call);
  FunctionCallInfo prepare_call(MayRaise, Oid function, Expr* expression, int arguments,
                                Oid collation) const;
  void count(const BatchInput& input) const;
  void begin(MayRaise, GroupState& state) const;
  void advance(MayRaise raise, GroupState& state, size_t row);
  Datum kept(MayRaise, Datum value) const;

  AggState* caller_;
  size_t state_;
  const Column* filter_ = nullptr;
  Vector<const Column*> arguments_;

  FunctionCallInfo transition_ = nullptr;
  FunctionCallInfo serial_ = nullptr;
  bool (*add_batch_)(Call, const BatchInput&) = nullptr;
  bool is_count_ = false;

  NullableDatum initial_{0, true};
  int16 state_length_ = 0;
  bool state_by_value_ = false;
};

}  // namespace sketch::pg
