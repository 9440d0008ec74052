// Which share of all hashes a sample keeps, and what follows for the items that it has not kept.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/bounds.h"

namespace sketch::sample {

class Rate {
 public:
  // Keeps every hash.
  Rate() = default;
  // Keeps the hashes below the threshold, where 0 stands for 2^64.
  explicit Rate(uint64_t threshold) : last_(threshold - 1) {}

  uint64_t threshold() const { return last_ + 1; }
  bool keeps_all() const { return threshold() == 0; }
  bool keeps(uint64_t hash) const { return hash <= last_; }

  // How many items each kept one stands for. It has no bias, since an item is kept just when its
  // hash is below a threshold that the other items decide.
  double stands_for() const { return 1 / share(); }
  // The relative standard error of the count of all items. It is infinite if k is 1.
  double standard_error(size_t k) const;
  // How many items have a property that this many of the kept ones have.
  Bounds<double> bounds(size_t matches, double confidence) const;

  friend Rate lower_of(Rate a, Rate b) { return a.last_ < b.last_ ? a : b; }

 private:
  double share() const { return keeps_all() ? 1 : 0x1p-64 * static_cast<double>(threshold()); }
  // It is 1 - share(), but never rounds to 0.
  double share_left_out() const { return 0x1p-64 * static_cast<double>(~last_); }

  uint64_t last_ = ~uint64_t{0};
};

// Refuses what can't be a number of the items of a sample of this size.
size_t checked_matches(double matches, size_t size);

}  // namespace sketch::sample
