// Counts that can decay, as cms and topk keep them.
//
// A count is a number of units. Until a sketch is scaled, a unit is 1. From then on it is 2^-16,
// or as little above that as lets the total fit in 63 bits.
#pragma once

#include <cstdint>

#include "core/format/bytes.h"
#include "core/items/hash.h"

namespace sketch {

struct CountBounds {
  int64_t lower;
  int64_t estimate;
  int64_t upper;
};

[[noreturn, gnu::cold]] void refuse_weight(int64_t weight);

inline uint64_t checked_weight(int64_t weight) {
  if (weight < 0) [[unlikely]] {
    refuse_weight(weight);
  }
  return weight;
}

inline void check_factor(double factor) { check_range("factor", factor, 0, 1); }

// Turns counts into other units, times a factor. It never puts two counts out of order.
class Rescale {
 public:
  Rescale(unsigned from_fraction_bits, unsigned to_fraction_bits, double factor = 1);

  unsigned fraction_bits() const { return fraction_bits_; }

  uint64_t operator()(uint64_t units) const {
    const auto scaled = static_cast<uint64_t>((uint128{units} * mantissa_ + half_) >> shift_);
    // A count below a half that rounding would leave unchanged loses a unit, so that it ends.
    return scaled == units && units - 1 < dust_ ? units - 1 : scaled;
  }

 private:
  uint64_t mantissa_;
  uint128 half_;
  unsigned shift_;
  unsigned fraction_bits_;
  uint64_t dust_ = 0;
};

// The sum of a sketch's weights, and the unit of all its counts.
struct Total {
  static constexpr uint64_t kMaxUnits = ~uint64_t{0} >> 1;

  static Total read(Reader& reader);
  void write(Writer& writer) const;

  bool has_room_for(uint64_t weight) const {
    return weight <= (kMaxUnits - units) >> fraction_bits;
  }
  uint64_t units_of(uint64_t weight) const { return weight << fraction_bits; }
  uint64_t half() const { return units_of(1) / 2; }
  int64_t whole(uint64_t count) const {
    return static_cast<int64_t>((count + half()) >> fraction_bits);
  }
  int64_t whole() const { return whole(units); }

  // The finest unit, up to the finer of the two, in which their sum fits. Throws if there is none.
  unsigned fraction_bits_for_sum(const Total& other) const;
  // Throws for a factor outside 0 to 1.
  Rescale decay(double factor) const;

  uint64_t units = 0;
  unsigned fraction_bits = 0;
};

}  // namespace sketch
