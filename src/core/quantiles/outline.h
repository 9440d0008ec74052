#pragma once

#include <array>
#include <utility>

#include "core/format/bits.h"
#include "core/quantiles/keys.h"

namespace sketch::quantiles {

// These keys are counted apart, so that no bucket blurs them.
constexpr std::array kSpecialKeys = {kZeroKey - kInfiniteSize, kZeroKey, kZeroKey + kInfiniteSize,
                                     kNanKey};

// What a sketch knows of its values as a whole.
struct Outline {
  bool has_buckets() const { return least <= greatest; }
  // No bit has been dropped, so every value is known.
  bool is_exact() const { return dropped_bits == 0; }
  uint64_t first_bucket() const { return least >> dropped_bits; }
  uint64_t last_bucket() const { return greatest >> dropped_bits; }

  // The keys of the least and the greatest value that this bucket can hold. They are out of order
  // if it can hold none.
  std::pair<uint64_t, uint64_t> range_of(uint64_t bucket) const {
    const uint64_t low = std::max(bucket << dropped_bits, least);
    const uint64_t high =
        std::min(bucket << dropped_bits | low_bits(UINT64_MAX, dropped_bits), greatest);
    const uint64_t low_but_zero = low == kZeroKey ? low + 1 : low;
    if (has_fractions) {
      return {low_but_zero, high};
    }
    return {key_of(std::ceil(value_of(low_but_zero))), key_of(std::floor(value_of(high)))};
  }

  void offer_least(uint64_t key, uint64_t count) {
    if (key <= least) [[unlikely]] {
      least_count = std::exchange(least, key) == key ? least_count + count : count;
    }
  }

  void offer_greatest(uint64_t key, uint64_t count) {
    if (key >= greatest) [[unlikely]] {
      greatest_count = std::exchange(greatest, key) == key ? greatest_count + count : count;
    }
  }

  uint64_t total = 0;
  std::array<uint64_t, kSpecialKeys.size()> specials{};
  // The whole keys of the extremes among the values in buckets, and how often each occurred.
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  uint64_t least_count = 0;
  uint64_t greatest_count = 0;
  uint8_t dropped_bits = 0;
  bool has_fractions = false;
  // Format version 1 doesn't count the extremes or round numbers. With rows from such a value, they
  // may have occurred more often than their counts say.
  bool has_uncounted_repeats = false;
};

}  // namespace sketch::quantiles
