// The canonical bytes of a number, for SQL's numeric values and for stored labels alike.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "core/items/family.h"

namespace sketch {

inline std::optional<int64_t> as_bigint(std::string_view decimal) {
  int64_t value = 0;
  const char* end = decimal.data() + decimal.size();
  const auto [stop, error] = std::from_chars(decimal.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

// A number that is no bigint starts with these bytes, so it can never be taken for one.
constexpr uint64_t kDecimalMark = ~uint64_t{0};

inline bool is_bigint(Family family, Bytes canonical) {
  return family == Family::kNumber && canonical.size() == sizeof(int64_t);
}

// Calls put(bytes) with the canonical bytes of a number, given its shortest decimal form.
template <class Put>
void put_number(std::string_view decimal, Put put) {
  if (const std::optional<int64_t> integer = as_bigint(decimal)) {
    put(object_bytes(*integer));
  } else {
    put(object_bytes(kDecimalMark));
    put(bytes_of(decimal));
  }
}

// The decimal form within the canonical bytes of a number that is no bigint.
inline Bytes decimal_in(Bytes canonical) {
  require(canonical.size() > sizeof kDecimalMark &&
              load_as<uint64_t>(canonical.data()) == kDecimalMark &&
              !as_bigint(text_of(canonical.subspan(sizeof kDecimalMark))),
          "A number is malformed.");
  return canonical.subspan(sizeof kDecimalMark);
}

}  // namespace sketch
