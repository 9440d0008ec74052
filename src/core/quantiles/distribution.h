// The questions that a quantiles sketch answers.
#pragma once

#include "core/quantiles/neighbourhood.h"
#include "core/quantiles/quantiles.h"

namespace sketch::quantiles {

inline void check_fraction(double fraction) {
  check_range("fraction", fraction, 0, 1, "For the 95th percentile, pass 0.95.");
}

class Distribution {
 public:
  struct Count {
    Bounds<uint64_t> rows;
    // The key is within a spike.
    bool is_guess;
  };

  // The sketch is not empty.
  Distribution(Arena* arena, const Quantiles& sketch);

  Arena* arena() const { return stretches_.get_allocator().arena(); }
  uint64_t total() const { return stretches_.empty() ? 0 : stretches_.back().through; }
  // The place of the first row that has at least this fraction at or before it, counted from 1.
  uint64_t place_of(double fraction) const;
  // The value of the row that has this place in ascending order.
  Bounds<double> at_place(uint64_t place) const;
  // What percentile_disc() gives.
  Bounds<double> at(double fraction) const { return at_place(place_of(fraction)); }
  // All the rows, in order.
  Vector<Ramp> ramps() const;
  // The share of the values that are at or below this one. It has no estimate within a spike.
  CautiousBounds rank(double value) const;
  // The rows that are at or below this key.
  Count count_through(uint64_t key) const;
  // Appends every key at which a bucket begins or ends, or that some rows are known to have.
  void append_landmarks(Vector<uint64_t>& keys) const;

 private:
  // The rows of one bucket or special key, which lie between two keys, inclusive.
  struct Stretch {
    uint64_t low;
    uint64_t high;
    uint64_t before;
    uint64_t through;
    // It is found when a rank first needs it.
    mutable std::optional<Profile> profile;
  };

  using Place = Vector<Stretch>::const_iterator;

  void append(std::pair<uint64_t, uint64_t> range, uint64_t count);
  Bucket bucket_of(const Stretch& stretch) const;
  Bucket bucket_near(Place place, uint64_t key) const;
  Profile profile_at(Place place) const;
  bool is_guess(Place place, const Bounds<uint64_t>& count) const;

  Outline outline_;
  Vector<Counted> known_;
  Vector<Stretch> stretches_;
  // The most rows by which a rank may be thought to be wrong, and still be given.
  double tolerance_;
};

}  // namespace sketch::quantiles
