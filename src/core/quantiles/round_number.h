// The values that people choose for timeouts and limits: decimals of up to three significant
// digits, and powers of two.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace sketch::quantiles {

// A value's octave is the exponent of the power of two at or below it. Within these octaves, one
// multiplication or division by an exact power of ten gives the double nearest to a decimal.
constexpr int kLowestOctave = -59;
constexpr int kHighestOctave = 75;
constexpr int kOctaveBias = 1023;

constexpr auto kPowersOfTen = [] {
  std::array<double, 23> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) {
    powers[i] = 10 * powers[i - 1];
  }
  return powers;
}();

// The double nearest to digits * 10^exponent. One of the two powers is 1, which saves a branch.
constexpr double decimal(double digits, int exponent) {
  return digits * kPowersOfTen[std::max(exponent, 0)] / kPowersOfTen[std::max(-exponent, 0)];
}

// The exponent of the third decimal digit of 2^octave. 1233 / 4096 is about log10(2).
constexpr int third_digit_of(int octave) { return (octave * 1233 >> 12) - 2; }

// For each biased octave, the factor that moves that digit to the units.
inline constexpr auto kThreeDigitScales = [] {
  std::array<double, 2048> scales{};
  scales.fill(std::numeric_limits<double>::quiet_NaN());
  for (int octave = kLowestOctave; octave <= kHighestOctave; ++octave) {
    scales[octave + kOctaveBias] = decimal(1, -third_digit_of(octave));
  }
  return scales;
}();

// The rounder of two numbers is the lesser.
class RoundNumber {
 public:
  // Every row asks, so this turns down nearly all other values with one multiplication.
  static bool may_be(double value) {
    // Adding this and taking it off rounds to a whole number.
    constexpr double kRounder = 0x1.8p52;
    // A decimal that was once a `real` is off by up to this much.
    constexpr double kSlack = 0x1p-13;
    const auto bits = std::bit_cast<uint64_t>(value);
    const double digits = value * kThreeDigitScales[bits << 1 >> 53];
    return std::abs(digits + kRounder - kRounder - digits) < kSlack || bits << 12 == 0;
  }

  static std::optional<RoundNumber> of(double value);
  // Throws if no round number has this code.
  static RoundNumber with_code(uint64_t code);

  // Numbers that are near each other have codes that are near each other. See docs/format.md.
  uint32_t code() const { return order_ % kCodeLimit; }
  double value() const;

  bool operator==(const RoundNumber&) const = default;
  bool operator<(RoundNumber other) const { return order_ < other.order_; }

 private:
  static constexpr uint32_t kCodeLimit = 1 << 18;

  explicit RoundNumber(uint32_t code);

  // The code, and above it a grade that is lower for a rounder number.
  uint32_t order_;
};

}  // namespace sketch::quantiles
