// The canonical bytes of a number, for SQL's numeric values and for stored labels alike.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "core/format/bytes.h"

namespace sketch {

inline std::optional<int64_t> as_bigint(std::string_view decimal) {
  int64_t value = 0;
  const char* end = decimal.data() + decimal.size();
  const auto [stop, error] = std::from_chars(decimal.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

// Calls put(bytes) with the canonical bytes of a number, given its shortest decimal form. A number
// that is no bigint starts with eight marker bytes, so it can never be taken for one.
template <class Put>
void put_number(std::string_view decimal, Put put) {
  constexpr uint64_t kDecimalMark = ~uint64_t{0};
  if (const std::optional<int64_t> integer = as_bigint(decimal)) {
    put(object_bytes(*integer));
  } else {
    put(object_bytes(kDecimalMark));
    put(bytes_of(decimal));
  }
}

}  // namespace sketch
