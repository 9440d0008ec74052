#include "core/quantiles/bucket.h"

#include <tuple>

namespace sketch::quantiles {
namespace {

// That share of a whole number, rounded down, and never above it.
uint64_t part_of(uint64_t whole, double share) {
  const double part = share * static_cast<double>(whole);
  return part < static_cast<double>(whole) ? static_cast<uint64_t>(part) : whole;
}

}  // namespace

Bucket::Bucket(const Outline& outline, const Counted& bucket, const Counted& round_number)
    : count_(bucket.count),
      is_whole_(!outline.has_fractions),
      spans_octaves_(outline.dropped_bits > kFractionBits) {
  std::tie(low_, high_) = outline.range_of(bucket.key);
  add_known(outline, {outline.least, outline.least_count});
  add_known(outline, round_number);
  add_known(outline, {outline.greatest, outline.greatest_count});
}

void Bucket::add_known(const Outline& outline, const Counted& value) {
  if (value.count == 0 || value.key < low_ || value.key > high_) {
    return;
  }
  // An extreme may be a round number too, and both counts are of the same rows.
  if (known_size_ == 0 || known_[known_size_ - 1].key != value.key) {
    ++known_size_;
  }
  Known& known = known_[known_size_ - 1];
  const uint64_t count = std::max(known.count, value.count);
  const bool has_its_share =
      static_cast<double>(count) * (distance(low_, high_) + 1) >= static_cast<double>(count_);
  known = {value.key, count, !outline.has_uncounted_repeats,
           !outline.has_uncounted_repeats || has_its_share};
}

bool Bucket::adds_up() const {
  uint128 rows = 0;
  for (const Known& each : known()) {
    rows += each.count;
  }
  return rows == count_ ||
         (rows < count_ && room_around(high_, &Known::is_fully_counted).first > 0);
}

Bucket::Sum Bucket::through(uint64_t key, bool Known::*property) const {
  Sum sum;
  for (const Known& each : known()) {
    if (each.key <= key && each.*property) {
      sum = {sum.rows + each.count, sum.values + 1};
    }
  }
  return sum;
}

double Bucket::distance(uint64_t from, uint64_t to) const {
  return is_whole_ ? std::floor(value_of(to)) - std::floor(value_of(from))
                   : static_cast<double>(to - from);
}

std::pair<double, double> Bucket::room_around(uint64_t key, bool Known::*property) const {
  const double taken = through(key, property).values;
  return {distance(low_, key) + 1 - taken,
          distance(key, high_) - (through(high_, property).values - taken)};
}

double Bucket::width() const {
  return is_whole_ || spans_octaves_ ? distance(low_, high_) + 1 : value_of(high_) - value_of(low_);
}

double Bucket::spread_width() const {
  return width() - (is_whole_ ? through(high_, &Known::stands_apart).values : 0);
}

// The estimate is of the spread rows, and the bounds are of the loose ones.
Bounds<uint64_t> Bucket::loose_through(uint64_t key) const {
  const uint64_t loose = count_ - through(high_, &Known::is_there).rows;
  const auto [below, above] = room_around(key, &Known::is_fully_counted);
  return {above > 0 ? 0 : loose, spread_through(key), below > 0 ? loose : 0};
}

uint64_t Bucket::spread_through(uint64_t key) const {
  const uint64_t rows = spread();
  const auto [below, above] = room_around(key, &Known::stands_apart);
  return rows == 0 ? 0 : part_of(rows, below / (below + above) + 0.5 / static_cast<double>(rows));
}

Bounds<uint64_t> Bucket::count_through(uint64_t key) const {
  const Bounds<uint64_t> loose = loose_through(key);
  const uint64_t certain = through(key, &Known::is_there).rows;
  const uint64_t likely = through(key, &Known::stands_apart).rows + loose.estimate;
  const uint64_t lower = certain + loose.lower;
  const uint64_t upper = certain + loose.upper;
  return {lower, std::clamp(likely, lower, upper), upper};
}

// The key at a place, if all the loose rows had the lowest key of the bucket, or all the highest.
uint64_t Bucket::key_with_loose_at(uint64_t loose_key, uint64_t place) const {
  uint64_t passed = loose_key == low_ ? count_ - through(high_, &Known::is_there).rows : 0;
  if (place <= passed) {
    return loose_key;
  }
  for (const Known& each : known()) {
    if (place <= (passed += each.count)) {
      return each.key;
    }
  }
  return loose_key;
}

uint64_t Bucket::likely_key(uint64_t place) const {
  const uint64_t rows = spread();
  Sum passed;
  uint64_t from = low_;
  uint64_t to = high_;
  for (const Known& each : known()) {
    if (!each.stands_apart) {
      continue;
    }
    // A value with most of the bucket's rows takes every place that it may have.
    const auto [fewest, likely, most] = loose_through(each.key);
    const bool prevails = each.count > count_ / 2;
    if (place <= passed.rows + (prevails ? fewest : likely)) {
      to = each.key;
      break;
    }
    passed = {passed.rows + each.count, passed.values + 1};
    if (place <= passed.rows + (prevails ? most : likely)) {
      return each.key;
    }
    from = each.key;
  }
  const double share = (static_cast<double>(place - passed.rows) - 0.5) / static_cast<double>(rows);
  // Each whole number has an equal part of the spread rows.
  const uint64_t key =
      is_whole_ ? key_of(std::floor(value_of(low_) + passed.values + share * spread_width()))
                : low_ + part_of(high_ - low_, share);
  return std::clamp(key, from, to);
}

Bounds<uint64_t> Bucket::at(uint64_t place) const {
  const uint64_t lower = key_with_loose_at(low_, place);
  const uint64_t upper = key_with_loose_at(high_, place);
  return {lower, lower < upper ? std::clamp(likely_key(place), lower, upper) : lower, upper};
}

}  // namespace sketch::quantiles
