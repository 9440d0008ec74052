// The canonical bytes that are more than a value's own. Stored hashes depend on them, so they never
// change. Those of numbers are in number.h, and docs/format.md has them all.
#pragma once

#include <cmath>

#include "core/format/bytes.h"

namespace sketch {

// Dates and timestamps count from 2000-01-01, which is this many days after 1970-01-01.
constexpr int64_t kEpochDay = 10957;

// All NaNs are one item, and adding zero turns -0 into 0.
inline uint64_t canonical_float(double value) {
  constexpr uint64_t kNan = 0x7ff8000000000000;
  return std::isnan(value) ? kNan : std::bit_cast<uint64_t>(value + 0.0);
}

// Calls put(bytes) with the canonical bytes of an address of 4 or 16 bytes.
template <class Put>
void put_network(uint8_t mask_length, Bytes address, Put put) {
  put(object_bytes(mask_length));
  put(address);
}

inline std::string_view without_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace sketch
