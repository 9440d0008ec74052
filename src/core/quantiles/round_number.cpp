#include "core/quantiles/round_number.h"

#include "core/format/bytes.h"

namespace sketch::quantiles {
namespace {

// A decade has a slot for each of the digits from 100 to 999, and four for its powers of two.
constexpr uint32_t kDecimalSlots = 900;
constexpr uint32_t kSlots = kDecimalSlots + 4;
constexpr int kLowestExponent = third_digit_of(kLowestOctave);
constexpr uint32_t kDecades = third_digit_of(kHighestOctave) + 2 - kLowestExponent;

// Each series has all the decades. Its number is made of these two flags.
constexpr uint32_t kNegative = 1;
constexpr uint32_t kReal = 2;
constexpr uint32_t kSeries = 4;

double as_real(double value) { return static_cast<float>(value); }

}  // namespace

std::optional<uint32_t> round_code_of(double value, int most_digits) {
  const double size = std::abs(value);
  const auto bits = std::bit_cast<uint64_t>(size);
  const int octave = static_cast<int>(bits >> 52) - kOctaveBias;
  if (octave < kLowestOctave || octave > kHighestOctave) {
    return std::nullopt;
  }
  const auto coded = [&](uint32_t series, int exponent, uint32_t slot) {
    series += value < 0 ? kNegative : 0;
    return (series * kDecades + exponent - kLowestExponent) * kSlots + slot;
  };
  if (bits << 12 == 0) {
    return coded(0, third_digit_of(octave), kDecimalSlots + (octave & 3));
  }
  const double scaled = size * kThreeDigitScales[octave + kOctaveBias];
  const int extra_digits = scaled >= 999.5 ? 1 : 0;
  const int exponent = third_digit_of(octave) + extra_digits;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the result is checked just below.
  const auto digits = static_cast<uint32_t>(scaled * std::array{1.0, 0.1}[extra_digits] + 0.5);
  const double nearest = decimal(digits, exponent);
  const auto unit = static_cast<uint32_t>(kPowersOfTen[3 - most_digits]);
  if ((nearest != size && as_real(nearest) != size) || digits % unit != 0) {
    return std::nullopt;
  }
  return coded(nearest == size ? 0 : kReal, exponent, digits - 100);
}

double round_number_with(uint64_t code) {
  require(code < uint64_t{kSeries} * kDecades * kSlots, "A round number is out of range.");
  const uint32_t slot = code % kSlots;
  const int exponent = static_cast<int>(code / kSlots % kDecades) + kLowestExponent;
  const uint32_t series = code / kSlots / kDecades;
  double size = decimal(100 + slot % kDecimalSlots, exponent);
  if (slot >= kDecimalSlots) {
    const int first = std::ilogb(std::nextafter(decimal(100, exponent), 0)) + 1;
    size = std::ldexp(1, first + ((static_cast<int>(slot) - first) & 3));
  } else if ((series & kReal) != 0) {
    size = as_real(size);
  }
  return (series & kNegative) != 0 ? -size : size;
}

}  // namespace sketch::quantiles
