// The mean of a distribution, or of a part of it.
#pragma once

#include "core/quantiles/distribution.h"

namespace sketch::quantiles {

// The part of the rows that lies between two fractions.
struct Span {
  Span(double from, double to);

  double from;
  double to;
};

// A row that the span cuts counts in part. An empty span gives the value at its fraction.
double mean(const Distribution& values, Span span);

}  // namespace sketch::quantiles
