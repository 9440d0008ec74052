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

Bucket::Bucket(const Outline& outline, const Counted& bucket, std::span<const Counted> known)
    : count_(bucket.count),
      is_whole_(!outline.has_fractions),
      spans_octaves_(outline.dropped_bits > kFractionBits),
      is_fully_counted_(!outline.has_uncounted_repeats) {
  std::tie(low_, high_) = outline.range_of(bucket.key);
  const auto first = std::partition_point(known.begin(), known.end(),
                                          [&](const Counted& each) { return each.key < low_; });
  auto end = first;
  for (; end != known.end() && end->key <= high_; ++end) {
    add_to(all_, *end);
  }
  known_ = {first, end};
}

// True if an estimate takes this value's count as complete, and spreads no more rows to it. Where
// repeats went uncounted, a count below an even share of the bucket probably lacks rows.
bool Bucket::stands_apart(const Counted& known) const {
  return is_fully_counted_ || static_cast<double>(known.count) * (distance(low_, high_) + 1) >=
                                  static_cast<double>(count_);
}

void Bucket::add_to(Tally& tally, const Counted& known) const {
  tally.rows += known.count;
  ++tally.values;
  if (stands_apart(known)) {
    tally.apart_rows += known.count;
    ++tally.apart_values;
  }
}

bool Bucket::adds_up() const {
  uint128 rows = 0;
  for (const Counted& each : known_) {
    rows += each.count;
  }
  const bool has_room = !is_fully_counted_ || distance(low_, high_) + 1 > all_.values;
  return rows == count_ || (rows < count_ && has_room);
}

double Bucket::distance(uint64_t from, uint64_t to) const {
  return is_whole_ ? std::floor(value_of(to)) - std::floor(value_of(from))
                   : static_cast<double>(to - from);
}

double Bucket::width() const {
  return is_whole_ || spans_octaves_ ? distance(low_, high_) + 1 : value_of(high_) - value_of(low_);
}

double Bucket::spread_width() const { return width() - (is_whole_ ? all_.apart_values : 0); }

// The estimate is of the spread rows, and the bounds are of the loose ones.
Bounds<uint64_t> Bucket::loose_through(uint64_t key, const Tally& through) const {
  const double below = distance(low_, key) + 1;
  const double above = distance(key, high_);
  const bool has_room_below = below > (is_fully_counted_ ? through.values : 0);
  const bool has_room_above = above > (is_fully_counted_ ? all_.values - through.values : 0);
  const auto rows = static_cast<double>(spread());
  const double share = (below - through.apart_values) / (below + above - all_.apart_values);
  return {has_room_above ? 0 : loose(), rows > 0 ? part_of(spread(), share + 0.5 / rows) : 0,
          has_room_below ? loose() : 0};
}

Bounds<uint64_t> Bucket::count_through(uint64_t key) const {
  Tally through;
  for (auto each = known_.begin(); each != known_.end() && each->key <= key; ++each) {
    add_to(through, *each);
  }
  const auto [fewest, likely, most] = loose_through(key, through);
  const uint64_t lower = through.rows + fewest;
  const uint64_t upper = through.rows + most;
  return {lower, std::clamp(through.apart_rows + likely, lower, upper), upper};
}

void Bucket::append_ramps(Vector<Ramp>& ramps) const {
  // Each whole number takes the rows that are spread within this distance of it.
  const double reach = is_whole_ ? 0.5 : 0;
  double from = value_of(low_) - reach;
  uint64_t placed = 0;
  Tally through;
  for (const Counted& each : known_) {
    add_to(through, each);
    if (stands_apart(each)) {
      const double value = value_of(each.key);
      const uint64_t spread_before = std::max(placed, loose_through(each.key, through).estimate);
      ramps.push_back({spread_before - std::exchange(placed, spread_before), from, value - reach});
      ramps.push_back({each.count, value, value});
      from = value + reach;
    }
  }
  ramps.push_back({spread() - placed, from, value_of(high_) + reach});
}

// The key at a place, if all the loose rows had the lowest key of the bucket, or all the highest.
uint64_t Bucket::key_with_loose_at(uint64_t loose_key, uint64_t place) const {
  uint64_t passed = loose_key == low_ ? loose() : 0;
  if (place <= passed) {
    return loose_key;
  }
  for (const Counted& each : known_) {
    if (place <= (passed += each.count)) {
      return each.key;
    }
  }
  return loose_key;
}

uint64_t Bucket::likely_key(uint64_t place) const {
  Tally passed;
  uint64_t from = low_;
  uint64_t to = high_;
  for (const Counted& each : known_) {
    Tally through = passed;
    add_to(through, each);
    if (stands_apart(each)) {
      const uint64_t spread_before = loose_through(each.key, through).estimate;
      if (place <= passed.apart_rows + spread_before) {
        to = each.key;
        break;
      }
      if (place <= through.apart_rows + spread_before) {
        return each.key;
      }
      from = each.key;
    }
    passed = through;
  }
  const double share =
      (static_cast<double>(place - passed.apart_rows) - 0.5) / static_cast<double>(spread());
  // Each whole number has an equal part of the spread rows.
  const uint64_t key =
      is_whole_ ? key_of(std::floor(value_of(low_) + passed.apart_values + share * spread_width()))
                : low_ + part_of(high_ - low_, share);
  return std::clamp(key, from, to);
}

// A value that has most of the bucket's rows takes every place that it may have.
std::optional<uint64_t> Bucket::prevailing_key(uint64_t place) const {
  Tally through;
  for (const Counted& each : known_) {
    add_to(through, each);
    if (each.count > count_ / 2) {
      const Bounds<uint64_t> before = loose_through(each.key, through);
      const bool may_have_it =
          place > through.rows - each.count + before.lower && place <= through.rows + before.upper;
      return may_have_it ? std::optional(each.key) : std::nullopt;
    }
  }
  return std::nullopt;
}

Bounds<uint64_t> Bucket::at(uint64_t place) const {
  const uint64_t lower = key_with_loose_at(low_, place);
  const uint64_t upper = key_with_loose_at(high_, place);
  if (lower == upper) {
    return {lower, lower, upper};
  }
  const std::optional<uint64_t> prevailing = prevailing_key(place);
  return {lower, std::clamp(prevailing ? *prevailing : likely_key(place), lower, upper), upper};
}

}  // namespace sketch::quantiles
