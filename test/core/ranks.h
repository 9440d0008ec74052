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

inline double distance_between(const std::vector<double>& a, const std::vector<double>& b) {
  double most = 0;
  for (const auto* sorted : {&a, &b}) {
    for (const double value : *sorted) {
      most = std::max(most, std::abs(rank_in(a, value) - rank_in(b, value)));
    }
  }
  return most;
}

}  // namespace sketch::test
