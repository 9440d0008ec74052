// Adds rows to an aggregate's state, one at a time or in batches.
#pragma once

#include "pg/generic/add_rows.h"
#include "pg/generic/aggregates.h"

namespace sketch::pg {

template <Sketch T>
constexpr int32 least_partial_capacity() {
  if constexpr (CutsWhenStored<T>) {
    return T::Parameters::kLeastPartialSize;
  }
  return 0;
}

// The transition of T_add_agg(item [, weight] [, parameters]).
template <Sketch T, auto kParse, Weights kWeights = Weights::kOne>
class Adder {
  static constexpr bool kIsWeighted = kWeights == Weights::kGiven;

 public:
  static constexpr Transition kTransition{
      kKindOf<T>, kIsWeighted ? Takes::kWeightedItems : Takes::kItems,
      [](const ParameterList& parameters) { return kParse(parameters).footprint(); },
      [](Call call, const BatchInput& input) { return call.site<Adder>().add_batch(call, input); },
      least_partial_capacity<T>()};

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
    add_row(*state->sketch, items_, call[1], kIsWeighted ? call[2] : kWeightOfOne);
    return state;
  }

  size_t add_batch(Call call, const BatchInput& input) {
    // Other values may be unpacked into memory that is only freed between calls.
    if (!items_.needs_no_call_memory()) {
      return 0;
    }
    return input.take_runs([&](const Run& run) {
      const size_t first = input.first_row_of(run);
      GroupState& group = run.states[input.state];
      if (first < run.end) {
        if (group.is_null) [[unlikely]] {
          group = {PointerGetDatum(begin_or_check(call, nullptr)), false, true};
        }
        add_rows<kWeights>(*reinterpret_cast<State<T>*>(DatumGetPointer(group.value))->sketch,
                           items_, input, first, run.end);
      }
    });
  }

 private:
  // A transition function gets the state before the aggregate's own arguments.
  static constexpr size_t kFirstParameter = 1 + kTransition.first_parameter();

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

}  // namespace sketch::pg
