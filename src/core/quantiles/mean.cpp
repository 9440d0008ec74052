#include "core/quantiles/mean.h"

#include <cfloat>

namespace sketch::quantiles {
namespace {

// It holds any count of rows exactly, and no sum of doubles overflows it.
using Wide = long double;

// A double is a little off the decimal that it stands for. That must not let in a sliver of the
// next row, which may be infinite.
Wide rows_before(double fraction, uint64_t total) {
  const Wide rows = fraction * static_cast<Wide>(total);
  const Wide whole = std::round(rows);
  return std::abs(rows - whole) <= 4 * DBL_EPSILON * rows ? whole : rows;
}

Wide value_along(const Ramp& ramp, Wide rows) {
  return ramp.from < ramp.to ? ramp.from + (Wide{ramp.to} - ramp.from) * (rows / ramp.rows)
                             : ramp.from;
}

}  // namespace

Span::Span(double from, double to) : from(from), to(to) {
  check_fraction(from);
  check_fraction(to);
  if (from > to) {
    throw Error(Fault::kBadParameter, "from_fraction %g is above to_fraction %g", from, to)
        .with_hint("To leave out a tenth of the rows at each end, pass 0.1 and 0.9.");
  }
}

double mean(const Distribution& values, Span span) {
  const Wide first = rows_before(span.from, values.total());
  const Wide last = rows_before(span.to, values.total());
  if (first >= last) {
    return values.at(span.from).estimate;
  }
  Wide sum = 0;
  Wide passed = 0;
  for (const Ramp& ramp : values.ramps()) {
    const Wide begin = std::max<Wide>(first - passed, 0);
    const Wide end = std::min<Wide>(last - passed, ramp.rows);
    if (begin < end) {
      sum += (end - begin) * value_along(ramp, (begin + end) / 2);
    }
    passed += ramp.rows;
  }
  // A ramp of whole numbers reaches a little past them.
  return std::clamp(static_cast<double>(sum / (last - first)),
                    values.at_place(static_cast<uint64_t>(first) + 1).lower,
                    values.at_place(static_cast<uint64_t>(std::ceil(last))).upper);
}

}  // namespace sketch::quantiles
