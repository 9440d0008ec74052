// The questions that a quantiles sketch answers.
#pragma once

#include "core/quantiles/quantiles.h"

namespace sketch::quantiles {

inline void check_fraction(double fraction) {
  check_range("fraction", fraction, 0, 1, "For the 95th percentile, pass 0.95.");
}

// Within a bucket, values are taken to be spread evenly.
class Distribution {
 public:
  struct Bounds {
    double lower;
    double estimate;
    double upper;
  };

  struct Bar {
    double low;
    double high;
    int64_t count;
  };

  // The sketch is not empty.
  Distribution(Arena* arena, const Quantiles& sketch);

  // The first value that has at least this fraction at or below it, as percentile_disc() gives.
  Bounds at(double fraction) const;
  // The share of the values that are at or below this one.
  double rank(double value) const;
  // Bars of one width over the finite values, and one more for each infinity and for NaN.
  Vector<Bar> histogram(size_t bars) const;

 private:
  // Neighbouring values that lie between two keys, inclusive.
  struct Stretch {
    uint64_t low;
    uint64_t high;
    uint64_t before;
    uint64_t through;
  };

  void append(uint64_t low, uint64_t high, uint64_t count);
  void append_bucket(const Outline& outline, const Counted& bucket);
  uint64_t count_through(uint64_t key) const;
  uint64_t total() const { return stretches_.empty() ? 0 : stretches_.back().through; }

  Vector<Stretch> stretches_;
  bool is_whole_;
};

}  // namespace sketch::quantiles
