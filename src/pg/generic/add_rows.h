// Adds rows of a batch to a sketch.
#pragma once

#include "pg/generic/batch.h"
#include "pg/generic/functions.h"

namespace sketch::pg {

enum class Weights { kOne, kGiven };

constexpr NullableDatum kWeightOfOne{1, false};

template <Sketch T>
[[gnu::always_inline]] inline void add_row(T& sketch, ItemReader& items, NullableDatum item,
                                           NullableDatum weight) {
  if (!item.isnull && !weight.isnull) [[likely]] {
    add_item(sketch, items, item.value, checked_weight(DatumGetInt64(weight.value)));
  }
}

template <TakesHashes T>
void add_hashes(T& sketch, ItemReader& items, const BatchInput& input, size_t first, size_t end) {
  const Column& column = *input.arguments[0];
  std::span<const Datum> values = std::span(column.values).subspan(first, end - first);
  std::array<uint64_t, kBatchRows> hashes;  // NOLINT(*-member-init): filled just below
  if (input.filter != nullptr || column.has_null(first, end)) {
    size_t count = 0;
    for (size_t row = first; row < end; ++row) {
      hashes[count] = column.values[row];
      count += !column.nulls[row] && input.passes(row) ? 1 : 0;
    }
    values = std::span(hashes).first(count);
  }
  if (!values.empty()) {
    items.hash_all(values, hashes.data());
    sketch.add_all(items.family(), std::span(hashes).first(values.size()));
  }
}

// The items are the input's first argument, and any weights its second.
template <Weights kWeights, Sketch T>
void add_rows(T& sketch, ItemReader& items, const BatchInput& input, size_t first, size_t end) {
  constexpr bool kIsWeighted = kWeights == Weights::kGiven;
  if constexpr (TakesHashes<T> && !kIsWeighted) {
    if (!sketch.needs_whole_items()) {
      return add_hashes(sketch, items, input, first, end);
    }
  }
  const Column& column = *input.arguments[0];
  const Column* weights = kIsWeighted ? input.arguments[1] : nullptr;
  for (size_t row = first; row < end; ++row) {
    if (input.passes(row)) [[likely]] {
      add_row(sketch, items, column[row], kIsWeighted ? (*weights)[row] : kWeightOfOne);
    }
  }
}

}  // namespace sketch::pg
