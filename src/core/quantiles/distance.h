// How far two distributions differ.
#pragma once

#include "core/quantiles/distribution.h"

namespace sketch::quantiles {

// The Kolmogorov-Smirnov distance, which is the most by which any value's two ranks differ.
Bounds<double> distance(const Distribution& a, const Distribution& b);

}  // namespace sketch::quantiles
