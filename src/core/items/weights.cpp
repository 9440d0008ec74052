#include "core/items/weights.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>

namespace sketch {
namespace {

constexpr unsigned kMaxFractionBits = 16;
constexpr int kMantissaBits = 53;

// Rounded up, and in 128 bits, so that it is safe to compare with a limit.
uint128 units_at(const Total& total, unsigned fraction_bits) {
  return ((uint128{total.units} << fraction_bits) + total.units_of(1) - 1) >> total.fraction_bits;
}

}  // namespace

void refuse_weight(int64_t weight) {
  throw Error(Fault::kBadParameter, "weight must be 0 or more, not %" PRId64, weight);
}

Rescale::Rescale(unsigned from_fraction_bits, unsigned to_fraction_bits, double factor)
    : fraction_bits_(to_fraction_bits) {
  int exponent = 0;
  mantissa_ = static_cast<uint64_t>(std::ldexp(std::frexp(factor, &exponent), kMantissaBits));
  shift_ = std::min(kMantissaBits - exponent + from_fraction_bits - to_fraction_bits, 127U);
  half_ = uint128{1} << (shift_ - 1);
  if (factor < 1 && from_fraction_bits == to_fraction_bits) {
    dust_ = (uint64_t{1} << to_fraction_bits) / 2;
  }
}

Total Total::read(Reader& reader) {
  Total total;
  total.fraction_bits = reader.varint_in(0, kMaxFractionBits);
  total.units = reader.varint_in(1, kMaxUnits);
  return total;
}

void Total::write(Writer& writer) const {
  writer.varint(fraction_bits);
  writer.varint(units);
}

unsigned Total::fraction_bits_for_sum(const Total& other) const {
  for (unsigned bits = std::max(fraction_bits, other.fraction_bits) + 1; bits-- > 0;) {
    if (units_at(*this, bits) + units_at(other, bits) <= kMaxUnits) {
      return bits;
    }
  }
  throw Error(Fault::kOverflow, "total weight is out of range for type bigint")
      .with_detail("It would be %" PRId64 " + %" PRId64 ".", whole(), other.whole())
      .with_hint("Use a larger unit for the weights.");
}

Rescale Total::decay(double factor) const {
  check_factor(factor);
  if (factor == 1) {
    return {fraction_bits, fraction_bits};
  }
  const Total scaled{Rescale(fraction_bits, 0, factor)(units) + 1, 0};
  unsigned bits = kMaxFractionBits;
  while (bits > 0 && units_at(scaled, bits) > kMaxUnits) {
    --bits;
  }
  return {fraction_bits, bits, factor};
}

}  // namespace sketch
