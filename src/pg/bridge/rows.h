// Results that are rows, sets of rows, and arrays.
#pragma once

#include <array>
#include <span>
#include <tuple>

#include "pg/bridge/entry.h"

extern "C" {
#include <access/tupdesc.h>
#include <utils/tuplestore.h>
}

namespace sketch::pg {

template <class... Columns>
class RowValues {
 public:
  explicit RowValues(const Columns&... columns) {
    size_t i = 0;
    for (const NullableDatum column : {to_datum(columns)...}) {
      values[i] = column.value;
      nulls[i++] = column.isnull;
    }
  }

  std::array<Datum, sizeof...(Columns)> values{};
  std::array<bool, sizeof...(Columns)> nulls{};
};

// The columns that the function's OUT parameters declare.
class RowShape {
 public:
  explicit RowShape(Call call);

  template <class... Columns>
  NullableDatum row(const Columns&... columns) const {
    RowValues<Columns...> row(columns...);
    return form(row.values, row.nulls.data());
  }

  NullableDatum bounds(const auto& found) const {
    return row(found.lower, found.estimate, found.upper);
  }

  TupleDesc descriptor() const { return descriptor_; }
  // Guards against an install script that doesn't match the library.
  void check_width(size_t columns) const;

 private:
  NullableDatum form(std::span<Datum> values, bool* nulls) const;

  TupleDesc descriptor_;
};

template <class... Columns>
NullableDatum make_row(Call call, const Columns&... columns) {
  return call.site<RowShape>().row(columns...);
}

NullableDatum make_bounds_row(Call call, const auto& found) {
  return call.site<RowShape>().bounds(found);
}

// Rows whose columns are all bigints and never NULL. Each is a copy of the first with new numbers,
// which takes a fraction of the time that forming it would.
template <size_t kColumns>
class BigintRows {
 public:
  using Numbers = std::array<int64, kColumns>;

  explicit BigintRows(Call call) {
    const RowShape shape(call);
    const CallArena lasting(call.site_arena());
    const Datum zeros =
        std::apply([&](auto... each) { return shape.row(each...); }, Numbers{}).value;
    model_ = bytes_of(DatumGetPointer(zeros), VARSIZE(varlena_of(zeros)));
  }

  NullableDatum row(const Numbers& numbers) const {
    auto* row = static_cast<uint8_t*>(allocate(call_arena(), model_.size()));
    copy_bytes(model_, row);
    std::memcpy(row + model_.size() - sizeof numbers, numbers.data(), sizeof numbers);
    return to_datum(row);
  }

 private:
  Bytes model_;
};

// The result of a set-returning function, which itself then returns nothing.
class RowSet {
 public:
  explicit RowSet(Call call);

  template <class... Columns>
  void add(const Columns&... columns) {
    RowValues<Columns...> row(columns...);
    put(row.values, row.nulls.data());
  }

 private:
  void put(std::span<Datum> values, bool* nulls);

  const RowShape& shape_;
  Tuplestorestate* rows_ = nullptr;
};

NullableDatum make_array(std::span<Datum> elements, Oid element_type);

}  // namespace sketch::pg
