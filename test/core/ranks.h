// The exact answers that a quantiles sketch is checked against.
#pragma once

#include <algorithm>
#include <vector>

#include "core/quantiles/keys.h"

namespace sketch::test {

inline bool is_before(double a, double b) { return quantiles::key_of(a) < quantiles::key_of(b); }

inline double rank_in(const std::vector<double>& sorted, double value) {
  const auto end = std::upper_bound(sorted.begin(), sorted.end(), value, is_before);
  return static_cast<double>(end - sorted.begin()) / static_cast<double>(sorted.size());
}

}  // namespace sketch::test
