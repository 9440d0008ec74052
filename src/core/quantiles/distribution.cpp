#include "core/quantiles/distribution.h"

namespace sketch::quantiles {
namespace {

// That share of a whole number, rounded down, and never above it.
uint64_t part_of(uint64_t whole, double share) {
  const double part = share * static_cast<double>(whole);
  return part < static_cast<double>(whole) ? static_cast<uint64_t>(part) : whole;
}

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

Distribution::Distribution(Arena* arena, const Quantiles& sketch)
    : stretches_(arena), is_whole_(!sketch.outline().has_fractions) {
  const Outline& outline = sketch.outline();
  size_t special = 0;
  const auto append_specials_through = [&](uint64_t key) {
    for (; special < kSpecialKeys.size() && kSpecialKeys[special] <= key; ++special) {
      append(kSpecialKeys[special], kSpecialKeys[special], outline.specials[special]);
    }
  };
  stretches_.reserve(sketch.buckets().size() + 2 + kSpecialKeys.size());
  for (const Counted& bucket : sketch.buckets().sorted(arena)) {
    append_specials_through(std::max(bucket.key << outline.dropped_bits, outline.least));
    append_bucket(outline, bucket);
  }
  append_specials_through(kNanKey);
}

void Distribution::append(uint64_t low, uint64_t high, uint64_t count) {
  if (count > 0) {
    stretches_.push_back({low, high, total(), total() + count});
  }
}

// The least and the greatest value are known exactly, so they stand apart from their buckets.
void Distribution::append_bucket(const Outline& outline, const Counted& bucket) {
  auto [low, high] = outline.range_of(bucket.key);
  const uint64_t at_least = low == outline.least ? 1 : 0;
  const uint64_t at_greatest = high == outline.greatest && bucket.count > at_least ? 1 : 0;
  if (is_whole_) {
    low = key_of(std::ceil(value_of(low)));
    high = key_of(std::floor(value_of(high)));
  }
  append(low, low, at_least);
  append(low, high, bucket.count - at_least - at_greatest);
  append(high, high, at_greatest);
}

Distribution::Bounds Distribution::at(double fraction) const {
  check_fraction(fraction);
  const double wanted = std::ceil(fraction * static_cast<double>(total()));
  const uint64_t place =
      fraction == 1 ? total() : std::clamp<uint64_t>(static_cast<uint64_t>(wanted), 1, total());
  const Stretch& found =
      *std::partition_point(stretches_.begin(), stretches_.end(),
                            [&](const Stretch& each) { return each.through < place; });
  const double share = ratio(2 * (place - found.before) - 1, 2 * (found.through - found.before));
  const double lower = value_of(found.low);
  const double upper = value_of(found.high);
  if (is_whole_ && found.low < found.high) {
    // Each whole number of the stretch has an equal part of it.
    return {lower, std::min(std::floor(lower + share * (upper - lower + 1)), upper), upper};
  }
  return {lower, value_of(found.low + part_of(found.high - found.low, share)), upper};
}

uint64_t Distribution::count_through(uint64_t key) const {
  const auto found = std::partition_point(stretches_.begin(), stretches_.end(),
                                          [&](const Stretch& each) { return each.high <= key; });
  if (found == stretches_.end() || key < found->low) {
    return found == stretches_.end() ? total() : found->before;
  }
  const double low = value_of(found->low);
  const double share =
      is_whole_ ? (std::floor(value_of(key)) - low + 1) / (value_of(found->high) - low + 1)
                : ratio(key - found->low, found->high - found->low);
  const uint64_t count = found->through - found->before;
  return found->before + part_of(count, std::max(share, 0.0) + 0.5 / static_cast<double>(count));
}

double Distribution::rank(double value) const {
  return ratio(count_through(key_of(value)), total());
}

Vector<Distribution::Bar> Distribution::histogram(size_t bars) const {
  Vector<Bar> chart(stretches_.get_allocator());
  uint64_t counted = 0;
  const auto add_bar = [&](double low, double high, uint64_t through) {
    chart.push_back({low, high, static_cast<int64_t>(through - std::exchange(counted, through))});
  };
  for (auto next = stretches_.begin(); next != stretches_.end();) {
    // This is either one special value, or all the finite ones.
    const auto end = std::find_if(next + 1, stretches_.end(), [&](const Stretch& each) {
      return !is_finite(next->low) || !is_finite(each.low);
    });
    const double least = value_of(next->low);
    const double greatest = value_of(end[-1].high);
    double low = least;
    for (size_t bar = 1; bar < bars && least < greatest; ++bar) {
      if (const double high = std::lerp(least, greatest, ratio(bar, bars)); high > low) {
        add_bar(std::exchange(low, high), high, count_through(key_of(high) - 1));
      }
    }
    add_bar(low, greatest, end[-1].through);
    next = end;
  }
  return chart;
}

}  // namespace sketch::quantiles
