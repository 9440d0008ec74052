// The state that all aggregates share, and how it is merged, passed between workers and slid.
#pragma once

#include "core/sliding.h"
#include "pg/generic/functions.h"
#include "pg/generic/own_aggregate.h"

namespace sketch::pg {

template <Sketch T>
struct State {
  // The digest of the parameters that the aggregate was given, or 0 if it takes none.
  uint64_t parameters_digest = 0;
  std::optional<T> sketch;
};

// The transition of T_union_agg(sketch).
template <Sketch T>
struct Uniter {
  // The planner can't see into the stored sketches, so it takes them to have the default size.
  static constexpr Transition kTransition{
      kKindOf<T>, Takes::kSketches,
      [](const ParameterList& /*none*/) { return typename T::Parameters().footprint(); }};

  static State<T>* step(Call call, State<T>* state, const Stored<T>& stored) {
    Arena* arena = call.aggregate_arena();
    state = state != nullptr ? state : create<State<T>>(arena);
    if (!stored.is_null()) {
      unite_stored(arena, state->sketch, stored.bytes(), call_arena());
    }
    return state;
  }
};

// The right state is in memory that the server is about to reset, so it is merged and never
// returned.
template <Sketch T>
State<T>* combine(Call call, State<T>* left, State<T>* right) {
  if (right == nullptr) {
    return left;
  }
  Arena* arena = call.aggregate_arena();
  left = left != nullptr ? left : create<State<T>>(arena);
  agree_on_parameters<T>(left->parameters_digest, right->parameters_digest);
  settle(right->sketch);
  unite(arena, left->sketch, right->sketch);
  return left;
}

template <Sketch T>
varlena* serialize(Call /*call*/, State<T>* state) {
  Writer writer(call_arena());
  writer.varint(state->parameters_digest);
  encode(writer, state->sketch, Extent::kPartial);
  return make_varlena(writer.written());
}

template <Sketch T>
State<T>* deserialize(Call /*call*/, Bytes bytes) {
  Reader reader(bytes);
  auto* state = create<State<T>>(call_arena());
  state->parameters_digest = reader.varint();
  state->sketch = decode<T>(call_arena(), reader.rest().load());
  return state;
}

template <Sketch T>
NullableDatum finish(Call /*call*/, State<T>* state) {
  std::optional<T> blank;
  return store(state != nullptr ? state->sketch : blank);
}

template <Sketch T>
SlidingUnion<T>* slide_in(Call call, SlidingUnion<T>* frame, const Stored<T>& stored) {
  Arena* arena = call.aggregate_arena();
  frame = frame != nullptr ? frame : create<SlidingUnion<T>>(arena, arena);
  frame->push(stored.is_null() ? Bytes() : stored.bytes());
  return frame;
}

// The executor always takes out the frame's oldest row, so the argument isn't needed.
template <Sketch T>
SlidingUnion<T>* slide_out(Call /*call*/, SlidingUnion<T>* frame) {
  if (frame != nullptr) {  // Older servers let SQL call this with a NULL.
    frame->pop_oldest();
  }
  return frame;
}

template <Sketch T>
NullableDatum finish_slide(Call /*call*/, SlidingUnion<T>* frame) {
  std::optional<T> sketch = frame != nullptr ? frame->result(call_arena()) : std::nullopt;
  return store(sketch);
}

}  // namespace sketch::pg
