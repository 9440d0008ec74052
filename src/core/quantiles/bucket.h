#pragma once

#include <optional>
#include <span>

#include "core/base/bounds.h"
#include "core/base/table.h"
#include "core/quantiles/outline.h"

namespace sketch::quantiles {

// Rows that an estimate spreads evenly from one value to another, which may be the same.
struct Ramp {
  uint64_t rows;
  double from;
  double to;
};

// What a sketch knows of the rows in one bucket. Some have a known value: the least, the greatest
// or a round number. The others are loose. Bounds let them be anywhere, and an estimate spreads
// them evenly over the values that are not known.
class Bucket {
 public:
  // It finds its own among the known values, which are in order and must outlive it.
  Bucket(const Outline& outline, const Counted& bucket, std::span<const Counted> known);

  // The counts of the known values fit the bucket's.
  bool adds_up() const;

  // The key of the row at this place in the bucket, counted from 1.
  Bounds<uint64_t> at(uint64_t place) const;
  // How many of its rows are at or below this key, which is from its lowest to below its highest.
  Bounds<uint64_t> count_through(uint64_t key) const;
  // Appends all of its rows, in order.
  void append_ramps(Vector<Ramp>& ramps) const;

  uint64_t count() const { return count_; }
  // The rows that an estimate spreads.
  uint64_t spread() const { return count_ - all_.apart_rows; }
  // The room that rows are spread over, in a unit that all buckets of the sketch share.
  double width() const;
  // The same for the values that the spread rows can have.
  double spread_width() const;

 private:
  // A sum over the known values up to some key.
  struct Tally {
    uint64_t rows = 0;
    double values = 0;
    // The same for those that stand apart.
    uint64_t apart_rows = 0;
    double apart_values = 0;
  };

  bool stands_apart(const Counted& known) const;
  void add_to(Tally& tally, const Counted& known) const;
  // How many possible values lie above one key, up to another.
  double distance(uint64_t from, uint64_t to) const;
  uint64_t loose() const { return count_ - all_.rows; }
  Bounds<uint64_t> loose_through(uint64_t key, const Tally& through) const;
  uint64_t key_with_loose_at(uint64_t loose_key, uint64_t place) const;
  uint64_t likely_key(uint64_t place) const;
  std::optional<uint64_t> prevailing_key(uint64_t place) const;

  uint64_t low_;
  uint64_t high_;
  uint64_t count_;
  bool is_whole_;
  // The bucket spans several powers of two. Unless the values are whole, each power gets an equal
  // share of the spread rows.
  bool spans_octaves_;
  // No loose row has a known value.
  bool is_fully_counted_;
  std::span<const Counted> known_;
  Tally all_;
};

}  // namespace sketch::quantiles
