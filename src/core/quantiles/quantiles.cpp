#include "core/quantiles/quantiles.h"

namespace sketch {

using quantiles::Outline;
using quantiles::RoundNumber;

void Quantiles::refuse_total() {
  throw Error(Fault::kOverflow, "quantiles would hold more values than a bigint can count");
}

void Quantiles::add_special(uint64_t key, uint64_t weight) {
  const auto& keys = quantiles::kSpecialKeys;
  outline_.specials[std::find(keys.begin(), keys.end(), key) - keys.begin()] += weight;
}

void Quantiles::count_round(double value, uint64_t count) {
  Roundest* best = roundest_.find(quantiles::key_of(value) >> outline_.dropped_bits);
  if (best != nullptr && best->value == value) {
    best->count += count;
  } else if (const std::optional<RoundNumber> number = RoundNumber::of(value);
             number && (best == nullptr || *number < best->number)) [[unlikely]] {
    offer(*number, value, count);
  }
}

void Quantiles::offer(RoundNumber number, double value, uint64_t count) {
  const uint64_t bucket = quantiles::key_of(value) >> outline_.dropped_bits;
  Roundest& best = roundest_.find_or_add(bucket, [&] {
    return Roundest{bucket, 0, value, number};
  });
  best.count += best.number == number ? count : 0;
  if (number < best.number) {
    best = {bucket, count, value, number};
  }
}

void Quantiles::drop_bits(const Vector<Counted>& sorted, unsigned bits) {
  const bool was_exact = is_small();
  outline_.dropped_bits += bits;
  std::exchange(roundest_, Table<Roundest>(arena())).for_each([&](const Roundest& each) {
    offer(each.number, each.value, each.count);
  });
  buckets_.clear();
  Counted* last = nullptr;
  for (const Counted& each : sorted) {
    if (last == nullptr || last->key != each.key >> bits) {
      last = &buckets_.append({each.key >> bits, 0});
    }
    last->count += each.count;
    if (was_exact) {
      count_if_round(quantiles::value_of(each.key), each.count);
    }
  }
}

void Quantiles::close_window() {
  for (size_t i = 0; i < window_.size(); ++i) {
    if (window_[i] > 0) {
      buckets_[window_start_ + i].count += window_[i];
    }
  }
  discard(window_);
}

void Quantiles::tidy() {
  settle();
  if (!is_small()) {
    const uint64_t middle = buckets_.sorted(arena())[buckets_.size() / 2].key;
    window_start_ = middle - std::min<uint64_t>(middle, parameters_.buckets);
    window_.assign(size_t{2} * parameters_.buckets, 0);
  }
}

void Quantiles::settle() {
  close_window();
  searches_ = 0;
  if (buckets_.size() > parameters_.buckets &&
      outline_.dropped_bits < parameters_.most_dropped_bits()) {
    coarsen();
  }
  settled_size_ = buckets_.size();
}

// Two neighbouring keys fall into one bucket once the highest bit in which they differ is dropped.
// Counting those bits tells how many must go.
void Quantiles::coarsen() {
  const Vector<Counted> sorted = buckets_.sorted(arena());
  std::array<size_t, 65> joined_at{};
  for (size_t i = 1; i < sorted.size(); ++i) {
    ++joined_at[width_of(sorted[i - 1].key ^ sorted[i].key)];
  }
  unsigned bits = 0;
  for (size_t left = sorted.size(); left > parameters_.buckets;) {
    left -= joined_at[++bits];
  }
  drop_bits(sorted, std::min(bits, parameters_.most_dropped_bits() - outline_.dropped_bits));
}

unsigned Quantiles::merge_outline(const Outline& other, QuantilesParameters parameters) {
  count_in(other.total);
  parameters_.buckets = std::min(parameters_.buckets, parameters.buckets);
  for (size_t i = 0; i < other.specials.size(); ++i) {
    outline_.specials[i] += other.specials[i];
  }
  outline_.offer_least(other.least, other.least_count);
  outline_.offer_greatest(other.greatest, other.greatest_count);
  outline_.has_uncounted_repeats = outline_.has_uncounted_repeats || other.has_uncounted_repeats;
  outline_.has_fractions = outline_.has_fractions || other.has_fractions;
  if (other.dropped_bits > outline_.dropped_bits) {
    close_window();
    drop_bits(buckets_.sorted(arena()), other.dropped_bits - outline_.dropped_bits);
  }
  return outline_.dropped_bits - other.dropped_bits;
}

void Quantiles::merge(const Quantiles& other) {
  const unsigned bits = merge_outline(other.outline_, other.parameters_);
  other.buckets_.for_each(bucket_merger(bits));
  other.roundest_.for_each(
      [&](const Roundest& each) { offer(each.number, each.value, each.count); });
  if (other.is_small() && !is_small()) {
    other.buckets_.for_each(
        [&](const Counted& each) { count_if_round(quantiles::value_of(each.key), each.count); });
  }
  tidy_if_due();
}

bool Quantiles::try_merge(const View& other, Arena* scratch) {
  other.for_each(scratch, bucket_merger(merge_outline(other.outline_, other.parameters())));
  take_round_numbers(other, scratch);
  tidy_if_due();
  return true;
}

void Quantiles::resize(QuantilesParameters parameters) {
  if (!is_small() && parameters.buckets > parameters_.buckets) {
    throw Error(Fault::kBadParameter, "cannot raise the buckets of this quantiles from %u to %u",
                parameters_.buckets, parameters.buckets)
        .with_detail("The sketch is no longer exact, and what it dropped can't be recovered.")
        .with_hint("Build it again from its values.");
  }
  parameters_ = parameters;
  settle();
}

Counted Quantiles::round_number_in(uint64_t bucket) const {
  const Roundest* found = roundest_.find(bucket);
  return found != nullptr ? Counted{quantiles::key_of(found->value), found->count} : Counted{};
}

double Quantiles::relative_error() const {
  // A bucket is a part of one power of two, or else several whole ones.
  const double octaves = std::ldexp(1, outline_.dropped_bits - quantiles::kFractionBits);
  return is_small() ? 0 : octaves <= 1 ? octaves : std::exp2(octaves) - 1;
}

}  // namespace sketch
