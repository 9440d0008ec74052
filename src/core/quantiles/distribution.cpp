#include "core/quantiles/distribution.h"

namespace sketch::quantiles {
namespace {

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// The manual promises 0.01, and the rest is a margin for what the neighbours can't show. A sketch
// with few buckets was asked to be coarse, so its ranks may be off by more.
double rank_tolerance(QuantilesParameters parameters) {
  return 0.9 * std::max(0.01, 2.0 / parameters.buckets);
}

}  // namespace

Distribution::Distribution(Arena* arena, const Quantiles& sketch)
    : outline_(sketch.outline()),
      known_(sketch.known_values(arena)),
      stretches_(arena),
      tolerance_(rank_tolerance(sketch.parameters()) * static_cast<double>(outline_.total)) {
  size_t special = 0;
  const auto append_specials_through = [&](uint64_t key) {
    for (; special < kSpecialKeys.size() && kSpecialKeys[special] <= key; ++special) {
      append({kSpecialKeys[special], kSpecialKeys[special]}, outline_.specials[special]);
    }
  };
  stretches_.reserve(sketch.buckets().size() + kSpecialKeys.size());
  for (const Counted& bucket : sketch.buckets().sorted(arena)) {
    const auto range = outline_.range_of(bucket.key);
    append_specials_through(range.first);
    append(range, bucket.count);
  }
  append_specials_through(kNanKey);
}

void Distribution::append(std::pair<uint64_t, uint64_t> range, uint64_t count) {
  if (count > 0) {
    stretches_.push_back({range.first, range.second, total(), total() + count, {}});
  }
}

Bucket Distribution::bucket_of(const Stretch& stretch) const {
  return {
      outline_, {stretch.low >> outline_.dropped_bits, stretch.through - stretch.before}, known_};
}

uint64_t Distribution::place_of(double fraction) const {
  check_fraction(fraction);
  const double wanted = std::ceil(fraction * static_cast<double>(total()));
  return fraction == 1 ? total() : std::clamp<uint64_t>(static_cast<uint64_t>(wanted), 1, total());
}

Bounds<double> Distribution::at_place(uint64_t place) const {
  const Stretch& found =
      *std::partition_point(stretches_.begin(), stretches_.end(),
                            [&](const Stretch& each) { return each.through < place; });
  const Bounds<uint64_t> keys = found.low < found.high
                                    ? bucket_of(found).at(place - found.before)
                                    : Bounds<uint64_t>{found.low, found.low, found.low};
  return {value_of(keys.lower), value_of(keys.estimate), value_of(keys.upper)};
}

Vector<Ramp> Distribution::ramps() const {
  Vector<Ramp> all(arena());
  for (const Stretch& each : stretches_) {
    poll_at(all.size());
    if (each.low < each.high) {
      bucket_of(each).append_ramps(all);
    } else {
      all.push_back({each.through - each.before, value_of(each.low), value_of(each.low)});
    }
  }
  return all;
}

void Distribution::append_landmarks(Vector<uint64_t>& keys) const {
  for (const Stretch& each : stretches_) {
    keys.push_back(each.low);
    keys.push_back(each.high);
  }
  for (const Counted& each : known_) {
    keys.push_back(each.key);
  }
}

// The bucket with this key, which is a neighbour of that at the place, and may be empty.
Bucket Distribution::bucket_near(Place place, uint64_t key) const {
  // The stretch of zeros may lie between them.
  constexpr ptrdiff_t kFarthest = Neighbourhood::kReach + 1;
  const Place end = place + std::min(stretches_.end() - place, kFarthest + 1);
  const Place found = std::find_if(place - std::min(place - stretches_.begin(), kFarthest), end,
                                   [&](const Stretch& each) {
                                     return each.low >> outline_.dropped_bits == key &&
                                            each.low != kZeroKey && is_finite(each.low);
                                   });
  return found != end ? bucket_of(*found) : Bucket(outline_, {key, 0}, {});
}

Profile Distribution::profile_at(Place place) const {
  Neighbourhood around(bucket_of(*place));
  for (int offset = -Neighbourhood::kReach; offset <= Neighbourhood::kReach; ++offset) {
    const uint64_t key = (place->low >> outline_.dropped_bits) + offset;
    if (offset != 0 && key >= outline_.first_bucket() && key <= outline_.last_bucket()) {
      around.add(offset, bucket_near(place, key));
    }
  }
  return around.profile(tolerance_);
}

bool Distribution::is_guess(Place place, const Bounds<uint64_t>& count) const {
  // A spike with a smaller share of the tolerance misleads nobody.
  constexpr double kLeastSpike = 0.05;
  if (static_cast<double>(count.upper - count.lower) <= kLeastSpike * tolerance_) {
    return false;
  }
  if (!place->profile) {
    place->profile = profile_at(place);
  }
  const uint64_t most_wrong = std::max(count.estimate - count.lower, count.upper - count.estimate);
  return place->profile == Profile::kSpike ||
         (place->profile == Profile::kUneven && static_cast<double>(most_wrong) > tolerance_);
}

Distribution::Count Distribution::count_through(uint64_t key) const {
  const auto place = std::partition_point(stretches_.begin(), stretches_.end(),
                                          [&](const Stretch& each) { return each.high <= key; });
  const uint64_t before = place != stretches_.end() ? place->before : total();
  if (place == stretches_.end() || key < place->low) {
    return {{before, before, before}, false};
  }
  const Bounds<uint64_t> within = bucket_of(*place).count_through(key);
  return {{before + within.lower, before + within.estimate, before + within.upper},
          is_guess(place, within)};
}

CautiousBounds Distribution::rank(double value) const {
  const auto [rows, is_guess] = count_through(key_of(value));
  return {ratio(rows.lower, total()),
          is_guess ? std::nullopt : std::optional(ratio(rows.estimate, total())),
          ratio(rows.upper, total())};
}

}  // namespace sketch::quantiles
