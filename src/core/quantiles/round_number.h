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

// Every row asks, so this turns down nearly all other values with one multiplication.
inline bool may_be_round(double value) {
  // Adding this and taking it off rounds to a whole number.
  constexpr double kRounder = 0x1.8p52;
  // A decimal that was once a `real` is off by up to this much.
  constexpr double kSlack = 0x1p-13;
  const auto bits = std::bit_cast<uint64_t>(value);
  const double digits = value * kThreeDigitScales[bits << 1 >> 53];
  return std::abs(digits + kRounder - kRounder - digits) < kSlack || bits << 12 == 0;
}

// There is a code for a power of two, and for a decimal of at most this many digits. Numbers that
// are near each other have codes that are near each other. See docs/format.md.
std::optional<uint32_t> round_code_of(double value, int most_digits);

// Throws if the code is out of range.
double round_number_with(uint64_t code);

}  // namespace sketch::quantiles
