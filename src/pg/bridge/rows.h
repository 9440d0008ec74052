// Results that are rows, sets of rows, and arrays.
#pragma once

#include <array>
#include <span>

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
