// Rows as the batched scan hands them to an aggregate.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>

#include "pg/bridge/server.h"

extern "C" {
#include <access/htup_details.h>
#include <nodes/memnodes.h>
}

namespace sketch::pg {

// A batch is at most one page of a table.
constexpr size_t kBatchRows = MaxHeapTuplesPerPage;

struct Column {
  NullableDatum operator[](size_t row) const { return {values[row], nulls[row]}; }
  bool is_true(size_t row) const { return !nulls[row] && DatumGetBool(values[row]); }

  bool has_null(size_t first, size_t end) const {
    return std::accumulate(&nulls[first], nulls.begin() + end, uint8_t{0}, std::bit_or()) != 0;
  }

  void set(size_t row, NullableDatum value) {
    values[row] = value.value;
    nulls[row] = value.isnull;
  }

  void fill(size_t rows, NullableDatum value) {
    std::fill_n(values.begin(), rows, value.value);
    std::fill_n(nulls.begin(), rows, value.isnull);
  }

  std::array<Datum, kBatchRows> values;
  std::array<bool, kBatchRows> nulls;
};

// One aggregate's state in one group.
struct GroupState {
  Datum value;
  bool is_null;
  // False until a strict transition function has its first value.
  bool has_begun;
};

// Neighbouring rows of one group, which has a state for each aggregate.
struct Run {
  uint32_t begin;
  uint32_t end;
  GroupState* states;
};

// What one aggregate takes from a batch.
struct BatchInput {
  bool passes(size_t row) const { return filter == nullptr || filter->is_true(row); }

  // The run's first row that passes, or else its end.
  size_t first_row_of(const Run& run) const {
    size_t row = run.begin;
    while (row < run.end && !passes(row)) {
      ++row;
    }
    return row;
  }

  // Calls add(run) for at least one run, and stops when memory is full. It returns how many it
  // took.
  template <class Add>
  size_t take_runs(Add add) const {
    size_t taken = 0;
    do {
      add(runs[taken]);
    } while (++taken < runs.size() && memory->mem_allocated <= most_bytes);
    return taken;
  }

  std::span<const Run> runs;
  // Which of a group's states is this aggregate's.
  size_t state;
  std::span<const Column* const> arguments;
  // Null if the aggregate has no FILTER.
  const Column* filter;
  // Where the states live, and how much they may take.
  MemoryContext memory;
  size_t most_bytes;
};

}  // namespace sketch::pg
