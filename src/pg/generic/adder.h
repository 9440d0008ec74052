// Adds rows to an aggregate's state, one at a time or in batches.
#pragma once

#include "pg/generic/aggregates.h"

namespace sketch::pg {

enum class Weights { kOne, kGiven };

// The transition of T_add_agg(item [, weight] [, parameters]).
template <Sketch T, auto kParse, Weights kWeights = Weights::kOne>
class Adder {
  static constexpr bool kIsWeighted = kWeights == Weights::kGiven;
  static constexpr NullableDatum kWeightOfOne{1, false};

 public:
  static constexpr Transition kTransition{
      kKindOf<T>, kIsWeighted ? Takes::kWeightedItems : Takes::kItems,
      [](const ParameterList& parameters) { return kParse(parameters).footprint(); },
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
    add_row(*state->sketch, call[1], kIsWeighted ? call[2] : kWeightOfOne);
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
        add_rows(*reinterpret_cast<State<T>*>(DatumGetPointer(group.value))->sketch, input, first,
                 run.end);
      }
    });
  }

 private:
  // A transition function gets the state before the aggregate's own arguments.
  static constexpr size_t kFirstParameter = 1 + kTransition.first_parameter();

  [[gnu::always_inline]] void add_row(T& sketch, NullableDatum item, NullableDatum weight) {
    if (!item.isnull && !weight.isnull) [[likely]] {
      add_item(sketch, items_, item.value, checked_weight(DatumGetInt64(weight.value)));
    }
  }

  void add_rows(T& sketch, const BatchInput& input, size_t first, size_t end) {
    if constexpr (TakesHashes<T> && !kIsWeighted) {
      if (!sketch.needs_whole_items()) {
        return add_hashes(sketch, input, first, end);
      }
    }
    const Column& items = *input.arguments[0];
    const Column* weights = kIsWeighted ? input.arguments[1] : nullptr;
    for (size_t row = first; row < end; ++row) {
      if (input.passes(row)) [[likely]] {
        add_row(sketch, items[row], kIsWeighted ? (*weights)[row] : kWeightOfOne);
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

}  // namespace sketch::pg
