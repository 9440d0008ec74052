// Which share of all hashes a sample keeps, and what follows for the items that it has not kept.
#pragma once

#include <compare>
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

  auto operator<=>(const Rate&) const = default;

 private:
  uint64_t last_ = ~uint64_t{0};
};

}  // namespace sketch::sample
