#pragma once

#include <cstdint>

namespace sketch {

// Unlike std::pow, this gives the same bits with every C library, so it can decide what is valid.
constexpr double power(double base, uint64_t exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    result *= exponent % 2 == 1 ? base : 1;
  }
  return result;
}

}  // namespace sketch
