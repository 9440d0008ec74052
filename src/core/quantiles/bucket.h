#pragma once

#include <span>

#include "core/base/table.h"
#include "core/quantiles/outline.h"

namespace sketch::quantiles {

template <class T>
struct Bounds {
  T lower;
  T estimate;
  T upper;
};

// What a sketch knows of the rows in one bucket. Some have a known value: the least, the greatest
// or a round number. The others are loose. Bounds let them be anywhere, and an estimate spreads
// them evenly over the values that are not known.
class Bucket {
 public:
  Bucket(const Outline& outline, const Counted& bucket, const Counted& round_number);

  // The counts of the known values fit the bucket's.
  bool adds_up() const;

  // The key of the row at this place in the bucket, counted from 1.
  Bounds<uint64_t> at(uint64_t place) const;
  // How many of its rows are at or below this key, which is from its lowest to below its highest.
  Bounds<uint64_t> count_through(uint64_t key) const;

  uint64_t count() const { return count_; }
  // The rows that an estimate spreads.
  uint64_t spread() const { return count_ - through(high_, &Known::stands_apart).rows; }
  // The room that rows are spread over, in a unit that all buckets of the sketch share.
  double width() const;
  // The same for the values that the spread rows can have.
  double spread_width() const;

 private:
  struct Known {
    uint64_t key;
    uint64_t count;
    // No loose row has this value.
    bool is_fully_counted;
    // An estimate spreads no row to this value.
    bool stands_apart;
    bool is_there = true;
  };

  struct Sum {
    uint64_t rows = 0;
    double values = 0;
  };

  std::span<const Known> known() const { return std::span(known_).first(known_size_); }
  void add_known(const Outline& outline, const Counted& value);
  // Sums the known values that are at or below the key, and have this property.
  Sum through(uint64_t key, bool Known::*property) const;
  // How many possible values lie above one key, up to another.
  double distance(uint64_t from, uint64_t to) const;
  // How many possible values without that property are at or below the key, and how many above.
  std::pair<double, double> room_around(uint64_t key, bool Known::*property) const;
  Bounds<uint64_t> loose_through(uint64_t key) const;
  uint64_t spread_through(uint64_t key) const;
  uint64_t key_with_loose_at(uint64_t loose_key, uint64_t place) const;
  uint64_t likely_key(uint64_t place) const;

  uint64_t low_;
  uint64_t high_;
  uint64_t count_;
  bool is_whole_;
  // Each power of two in the bucket then gets as many spread rows, unless they are whole.
  bool spans_octaves_;
  // In ascending order.
  std::array<Known, 3> known_{};
  size_t known_size_ = 0;
};

}  // namespace sketch::quantiles
