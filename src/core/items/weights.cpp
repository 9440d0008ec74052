#include "core/items/weights.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <optional>

namespace sketch {
namespace {

constexpr unsigned kMaxFractionBits = 16;
constexpr int kMantissaBits = 53;

// With fewer fraction bits, dividing a weight by a multiplier would round it too coarsely.
constexpr unsigned kLeastBitsWithMultiplier = 8;

// The finest unit with this multiplier, and at most so many fraction bits, that fits(unit) accepts.
template <class Fits>
std::optional<Unit> finest_unit(unsigned most_bits, double multiplier, Fits fits) {
  const unsigned least_bits = multiplier == 1 ? 0 : kLeastBitsWithMultiplier;
  for (unsigned bits = most_bits + 1; bits-- > least_bits;) {
    if (fits(Unit{bits, multiplier})) {
      return Unit{bits, multiplier};
    }
  }
  return std::nullopt;
}

}  // namespace

void refuse_weight(int64_t weight) {
  throw Error(Fault::kBadParameter, "weight must be 0 or more, not %" PRId64, weight);
}

void refuse_sum(const char* name, uint64_t a, uint64_t b) {
  throw Error(Fault::kOverflow, "%s is out of range for type bigint", name)
      .with_detail("It would be %" PRIu64 " + %" PRIu64 ".", a, b)
      .with_hint("Use a larger unit for the weights.");
}

Rescale::Rescale(Unit from, Unit to, double factor)
    : unit_(to), ratio_(factor * from.size() / to.size()) {
  int exponent = 0;
  mantissa_ = static_cast<uint64_t>(std::ldexp(std::frexp(ratio_, &exponent), kMantissaBits));
  shift_ = std::min(kMantissaBits - exponent, 127);
  half_ = uint128{1} << (shift_ - 1);
}

Total Total::read(Reader& reader, Version version) {
  Total total;
  total.unit.fraction_bits = reader.varint_in(0, kMaxFractionBits);
  total.units = reader.varint_in(1, kMaxUnits);
  if (version >= kMultiplierVersion) {
    const double multiplier = total.unit.multiplier = reader.real();
    require(multiplier == 1 || (multiplier > 0.5 && multiplier < 1 &&
                                total.unit.fraction_bits >= kLeastBitsWithMultiplier),
            "Its multiplier is out of range.");
  }
  return total;
}

void Total::write(Writer& writer, Version version) const {
  writer.varint(unit.fraction_bits);
  writer.varint(units);
  if (version >= kMultiplierVersion) {
    writer.real(unit.multiplier);
  }
}

// The sum takes the smaller multiplier. So merging new rows into a decayed sketch rounds only the
// new counts, and the old ones keep their precision.
Unit Total::unit_for_sum(const Total& other) const {
  const auto fits = [&](Unit to) {
    return Rescale(unit, to).wide(units) + Rescale(other.unit, to).wide(other.units) <= kMaxUnits;
  };
  const unsigned most_bits = std::max(unit.fraction_bits, other.unit.fraction_bits);
  for (const double multiplier : {std::min(unit.multiplier, other.unit.multiplier), 1.0}) {
    if (const std::optional<Unit> found = finest_unit(most_bits, multiplier, fits)) {
      return *found;
    }
  }
  refuse_sum("total weight", whole(), other.whole());
}

Rescale Total::decay(double factor) const {
  check_factor(factor);
  if (factor == 1) {
    return {unit, unit};
  }
  // The counts are divided by the power of two in the factor, and the multiplier takes the rest.
  int halvings = 0;
  const double rest = std::frexp(factor * unit.multiplier, &halvings);
  const auto fits = [&](Unit to) { return Rescale(unit, to, factor).wide(units) <= kMaxUnits; };
  const std::optional<Unit> found = finest_unit(kMaxFractionBits, rest > 0.5 ? rest : 1, fits);
  return {unit, found ? *found : finest_unit(kMaxFractionBits, 1, fits).value(), factor};
}

}  // namespace sketch
