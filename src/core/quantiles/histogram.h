// The rows of a distribution, divided among the bars of a chart.
#pragma once

#include "core/quantiles/distribution.h"

namespace sketch::quantiles {

constexpr int32_t kMostBars = 100'000;

struct Bar {
  double low;
  double high;
  int64_t count;
};

inline void check_bars(int64_t bars) {
  check_range("bars", static_cast<double>(bars), 1, kMostBars);
}

// Bars of one width over the finite values, and one more for each infinity and for NaN.
Vector<Bar> even_bars(const Distribution& values, size_t bars);

// Throws unless the edges rise.
void check_edges(std::span<const double> edges);

// A bar below each edge and one above the last, and one more for NaN if it occurred.
Vector<Bar> bars_between(const Distribution& values, std::span<const double> edges);

}  // namespace sketch::quantiles
