// From bits to a number of items, by maximum likelihood.
#pragma once

#include "core/base/bounds.h"
#include "core/hll/matrix.h"

namespace sketch::hll {

// A small sketch lists the cells that its items would set in a matrix of this log2m.
constexpr unsigned kCouponLog2m = 26;

// What an imported matrix has lost: the bits below each register's highest rank, and perhaps its
// top columns.
struct Resolution {
  bool highest_rank_only = false;
  // If not 0, no hash was looked at beyond this many bits, so the last column takes all the rest.
  uint8_t ceiling = 0;

  unsigned columns(unsigned log2m) const {
    return ceiling == 0 ? top_column(log2m) + 1 : ceiling - log2m;
  }
};

// A union has lost whatever either of its parts had lost.
constexpr Resolution coarser(Resolution a, Resolution b) {
  const bool both_capped = a.ceiling != 0 && b.ceiling != 0;
  return {a.highest_rank_only || b.highest_rank_only,
          both_capped ? std::min(a.ceiling, b.ceiling) : std::max(a.ceiling, b.ceiling)};
}

// An item falls on a given register of this column with probability 2^-exponent / m.
constexpr unsigned exponent_of(unsigned column, unsigned columns) {
  return std::min(column + 1, columns - 1);
}

struct Estimate {
  double items = 0;
  double deviation = 0;
  double at_least = 0;
  // True for a list, which can only miss items: those that fell on the cell of another.
  bool is_listed = false;

  double whole() const;
  Bounds<double> bounds(double confidence) const;
};

Estimate estimate_coupons(size_t coupons);
Estimate estimate_matrix(const ColumnCounts& counts, unsigned log2m, Resolution resolution);

// How many standard deviations either side of the mean hold this much of a normal distribution.
double deviations_for(double confidence);

}  // namespace sketch::hll
