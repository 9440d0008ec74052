// Doubles as integers that sort as PostgreSQL sorts the doubles.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace sketch::quantiles {

constexpr int kFractionBits = 52;
constexpr uint64_t kZeroKey = uint64_t{1} << 63;
constexpr uint64_t kInfiniteSize = 0x7ff0000000000000;
constexpr uint64_t kNanKey = kZeroKey + 0x7ff8000000000000;

// Both zeros have one key, and so have all NaNs, which come after infinity.
inline uint64_t key_of(double value) {
  const uint64_t size = std::bit_cast<uint64_t>(value) % kZeroKey;
  const uint64_t key = std::signbit(value) ? kZeroKey - size : kZeroKey + size;
  return size > kInfiniteSize ? kNanKey : key;
}

inline double value_of(uint64_t key) {
  return key < kZeroKey ? -std::bit_cast<double>(kZeroKey - key)
                        : std::bit_cast<double>(key - kZeroKey);
}

constexpr bool is_finite(uint64_t key) {
  return key > kZeroKey - kInfiniteSize && key < kZeroKey + kInfiniteSize;
}

}  // namespace sketch::quantiles
