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

// Calls add(values, hashes) for the rows that count, if there are any. Hashing them all first lets
// the processor work on several at once.
template <class Add>
void with_hashes(ItemReader& items, const BatchInput& input, size_t first, size_t end, Add add) {
  const Column& column = *input.arguments[0];
  std::span<const Datum> values = std::span(column.values).subspan(first, end - first);
  std::array<Datum, kBatchRows> counted;  // NOLINT(*-member-init): filled just below
  if (input.filter != nullptr || column.has_null(first, end)) {
    size_t count = 0;
    for (size_t row = first; row < end; ++row) {
      counted[count] = column.values[row];
      count += !column.nulls[row] && input.passes(row) ? 1 : 0;
    }
    values = std::span(counted).first(count);
  }
  if (!values.empty()) {
    std::array<uint64_t, kBatchRows> hashes;  // NOLINT(*-member-init): filled just below
    items.hash_all(values, hashes.data());
    add(values, std::span<const uint64_t>(hashes).first(values.size()));
  }
}

template <Sketch T>
void add_labelled(T& sketch, ItemReader& items, std::span<const Datum> values,
                  std::span<const uint64_t> hashes) {
  const Family family = items.family();
  for (size_t i = 0; i < values.size(); ++i) {
    sketch.add({family, hashes[i]}, 1, [&] {
      items.return_to(values[i]);
      return label_for(sketch, items, values[i]);
    });
  }
}

// The items are the input's first argument, and any weights its second.
template <Weights kWeights, Sketch T>
void add_rows(T& sketch, ItemReader& items, const BatchInput& input, size_t first, size_t end) {
  constexpr bool kIsWeighted = kWeights == Weights::kGiven;
  if constexpr (TakesHashes<T> && !kIsWeighted) {
    if (!sketch.needs_whole_items()) {
      return with_hashes(items, input, first, end, [&](auto /*values*/, auto hashes) {
        sketch.add_all(items.family(), hashes);
      });
    }
  }
  if constexpr (!Unweighted<T> && !TakesValues<T> && !kIsWeighted) {
    constexpr size_t kFewestRowsToHashTogether = 8;
    if (end - first >= kFewestRowsToHashTogether && items.hashes_in_place()) {
      return with_hashes(items, input, first, end, [&](auto values, auto hashes) {
        add_labelled(sketch, items, values, hashes);
      });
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
