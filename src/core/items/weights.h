// Counts that can decay, as cms and topk keep them.
//
// A count is a number of units. Until a sketch is scaled, a unit is 1. From then on it is a
// multiplier times 2^-16, or as little above that as lets the total fit in 63 bits.
//
// Scaling changes the multiplier, and the counts only when it has halved, so that many small steps
// round no more than one large one. This is the forward decay of Cormode and others (2009).
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/base/bounds.h"
#include "core/base/wide.h"
#include "core/format/frame.h"

namespace sketch {

// Neither count may be negative.
constexpr int64_t saturated_sum(int64_t a, int64_t b) { return a + std::min(b, INT64_MAX - a); }

using CountBounds = Bounds<int64_t>;

// The bounds of two different items together.
inline CountBounds operator+(const CountBounds& a, const CountBounds& b) {
  return {saturated_sum(a.lower, b.lower), saturated_sum(a.estimate, b.estimate),
          saturated_sum(a.upper, b.upper)};
}

[[noreturn, gnu::cold]] void refuse_weight(int64_t weight);
[[noreturn, gnu::cold]] void refuse_sum(const char* name, uint64_t a, uint64_t b);

inline uint64_t checked_weight(int64_t weight) {
  if (weight < 0) [[unlikely]] {
    refuse_weight(weight);
  }
  return weight;
}

inline void check_factor(double factor) { check_range("factor", factor, 0, 1); }

struct Unit {
  double size() const { return multiplier / static_cast<double>(uint64_t{1} << fraction_bits); }
  bool operator==(const Unit&) const = default;

  unsigned fraction_bits = 0;
  // It is above a half, and at most 1.
  double multiplier = 1;
};

// Turns counts into other units, times a factor. It never puts two counts out of order.
class Rescale {
 public:
  Rescale(Unit from, Unit to, double factor = 1);

  Unit unit() const { return unit_; }
  double ratio() const { return ratio_; }
  // True if no count is rounded.
  bool is_exact() const { return ratio_ >= 1 && std::has_single_bit(mantissa_); }

  // The result may be too large for a count.
  uint128 wide(uint64_t units) const { return (uint128{units} * mantissa_ + half_) >> shift_; }

  uint64_t operator()(uint64_t units) const {
    // A count of one unit must be able to decay to 0, which rounding half up would never allow.
    return units == 1 && ratio_ <= 0.5 ? 0 : static_cast<uint64_t>(wide(units));
  }

 private:
  Unit unit_;
  double ratio_;
  uint64_t mantissa_;
  uint128 half_;
  unsigned shift_;
};

// The sum of a sketch's weights, and the unit of all its counts.
struct Total {
  static constexpr uint64_t kMaxUnits = ~uint64_t{0} >> 1;
  // The format version that brought the multiplier.
  static constexpr Version kMultiplierVersion = 2;

  static Total read(Reader& reader, Version version);
  void write(Writer& writer, Version version) const;
  bool has_multiplier() const { return unit.multiplier != 1; }

  bool has_room_for(uint64_t weight) const {
    return weight <= (kMaxUnits - units) >> (unit.fraction_bits + (has_multiplier() ? 1 : 0));
  }
  uint64_t units_of(uint64_t weight) const {
    return has_multiplier() ? Rescale({}, unit)(weight) : weight << unit.fraction_bits;
  }
  uint64_t half() const { return units_of(1) / 2; }
  int64_t whole(uint64_t count) const {
    return static_cast<int64_t>(has_multiplier() ? Rescale(unit, {}).wide(count)
                                                 : (count + half()) >> unit.fraction_bits);
  }
  int64_t whole() const { return whole(units); }

  // The finest unit, up to the finer of the two, in which their sum fits. Throws if there is none.
  Unit unit_for_sum(const Total& other) const;
  // Throws for a factor outside 0 to 1.
  Rescale decay(double factor) const;

  uint64_t units = 0;
  Unit unit;
};

}  // namespace sketch
