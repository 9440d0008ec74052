// The aggregates that every type has: plain, parallel and moving.
#pragma once

#include "core/sliding.h"
#include "pg/generic/functions.h"
#include "pg/generic/transition.h"

namespace sketch::pg {

template <Sketch T>
struct State {
  // The digest of the parameters that the aggregate was given, or 0 if it takes none.
  uint64_t parameters_digest = 0;
  std::optional<T> sketch;
};

enum class Weights { kOne, kGiven };

// The transition of T_add_agg(item [, weight] [, parameters]).
template <Sketch T, auto kParse, Weights kWeights = Weights::kOne>
class Adder {
  static constexpr size_t kFirstParameter = kWeights == Weights::kGiven ? 3 : 2;

 public:
  static constexpr Transition::Traits kTraits{
      kFirstParameter - 1, [](ParameterList parameters) { return kParse(parameters).footprint(); },
      [](Call call, const BatchInput& input) { return call.site<Adder>().add_batch(call, input); }};

  explicit Adder(Call call) : items_(call) {}

  [[gnu::always_inline]] static State<T>* step(Call call, State<T>* state) {
    return call.site<Adder>().add(call, state);
  }

  [[gnu::always_inline]] State<T>* add(Call call, State<T>* state) {
    if (call.count() > kFirstParameter) {
      parameters_.update(call.from(kFirstParameter));
    }
    if (state == nullptr || state->parameters_digest != parameters_.digest()) [[unlikely]] {
      state = begin_or_check(call, state);
    }
    const auto weight = kWeights == Weights::kGiven ? from_datum<std::optional<int64>>(call[2]) : 1;
    if (weight && !call[1].isnull) [[likely]] {
      add_item(*state->sketch, items_, call[1].value, checked_weight(*weight));
    }
    return state;
  }

  bool add_batch(Call call, const BatchInput& input) {
    // Other values may be unpacked into memory that is only freed between calls.
    if (!items_.needs_no_call_memory()) {
      return false;
    }
    for (const Run& run : input.runs) {
      const size_t first = input.first_row_of(run);
      GroupState& group = run.states[input.state];
      if (first < run.end) {
        if (group.is_null) [[unlikely]] {
          group = {PointerGetDatum(begin_or_check(call, nullptr)), false, true};
        }
        add_rows(*reinterpret_cast<State<T>*>(DatumGetPointer(group.value))->sketch, input, first,
                 run.end);
      }
    }
    return true;
  }

 private:
  void add_rows(T& sketch, const BatchInput& input, size_t first, size_t end) {
    const Column& items = *input.arguments[0];
    if constexpr (TakesHashes<T> && kWeights == Weights::kOne) {
      if (!sketch.needs_whole_items()) {
        return add_hashes(sketch, input, first, end);
      }
    }
    for (size_t row = first; row < end; ++row) {
      const auto weight = kWeights == Weights::kGiven
                              ? from_datum<std::optional<int64>>((*input.arguments[1])[row])
                              : 1;
      if (weight && !items.nulls[row] && input.passes(row)) [[likely]] {
        add_item(sketch, items_, items.values[row], checked_weight(*weight));
      }
    }
  }

  void add_hashes(T& sketch, const BatchInput& input, size_t first, size_t end) {
    const Column& items = *input.arguments[0];
    std::span<const Datum> values = std::span(items.values).subspan(first, end - first);
    std::array<uint64_t, kBatchRows> hashes;  // NOLINT(*-member-init): filled just below
    if (input.filter != nullptr || items.has_null(first, end)) {
      size_t count = 0;
      for (size_t row = first; row < end; ++row) {
        hashes[count] = items.values[row];
        count += !items.nulls[row] && input.passes(row) ? 1 : 0;
      }
      values = std::span(hashes).first(count);
    }
    if (!values.empty()) {
      items_.hash_all(values, hashes.data());
      sketch.add_all(items_.family(), std::span(hashes).first(values.size()));
    }
  }

  [[gnu::noinline]] State<T>* begin_or_check(Call call, State<T>* state) {
    parameters_.update(call.from(kFirstParameter));
    if (state == nullptr) {
      Arena* arena = call.aggregate_arena();
      state = create<State<T>>(arena);
      state->sketch.emplace(arena, parameters_.current());
    }
    agree_on_parameters<T>(state->parameters_digest, parameters_.digest());
    return state;
  }

  ParameterCache<kParse> parameters_;
  ItemReader items_;
};

// The transition of T_union_agg(sketch).
template <Sketch T>
struct Uniter {
  // The planner can't see into the stored sketches, so it takes them to have the default size.
  static constexpr Transition::Traits kTraits{
      1, [](ParameterList /*none*/) { return typename T::Parameters().footprint(); }};

  static State<T>* step(Call call, State<T>* state, const Stored<T>& stored) {
    Arena* arena = call.aggregate_arena();
    state = state != nullptr ? state : create<State<T>>(arena);
    if (!stored.is_null()) {
      unite_stored(arena, state->sketch, stored.bytes(), call_arena());
    }
    return state;
  }
};

// The right side is in memory that is about to be reset, so it is never returned.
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
