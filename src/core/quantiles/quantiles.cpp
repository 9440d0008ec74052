#include "core/quantiles/quantiles.h"

namespace sketch {

using quantiles::Outline;

void Quantiles::refuse_total() {
  throw Error(Fault::kOverflow, "quantiles would hold more values than a bigint can count");
}

void Quantiles::add_special(uint64_t key, uint64_t weight) {
  const auto& keys = quantiles::kSpecialKeys;
  outline_.specials[std::find(keys.begin(), keys.end(), key) - keys.begin()] += weight;
}

void Quantiles::count_round(double value, uint64_t count) {
  const uint64_t key = quantiles::key_of(value);
  if (Counted* known = round_numbers_.find(key)) {
    known->count += count;
  } else if (quantiles::round_code_of(value, parameters_.round_digits())) {
    round_numbers_[key].count = count;
  }
}

void Quantiles::take_parameters(QuantilesParameters parameters) {
  const int digits = parameters.round_digits();
  if (digits < parameters_.round_digits()) {
    round_numbers_.retain([&](const Counted& each) {
      return quantiles::round_code_of(quantiles::value_of(each.key), digits).has_value();
    });
  }
  parameters_ = parameters;
}

void Quantiles::drop_bits(const Vector<Counted>& sorted, unsigned bits) {
  const bool was_exact = is_small();
  outline_.dropped_bits += bits;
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
  for (size_t i = 0; i < code_window_.size(); ++i) {
    if (code_window_[i] > 0) {
      count_round(quantiles::round_number_with(code_window_start_ + i), code_window_[i]);
    }
  }
  discard(code_window_);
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
  take_parameters(parameters.buckets < parameters_.buckets ? parameters : parameters_);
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
  other.buckets_.for_each(bucket_merger(merge_outline(other.outline_, other.parameters_)));
  (other.is_small() ? other.buckets_ : other.round_numbers_).for_each([&](const Counted& each) {
    count_if_round(quantiles::value_of(each.key), each.count);
  });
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
  take_parameters(parameters);
  settle();
}

Vector<Counted> Quantiles::known_values(Arena* scratch) const {
  Vector<Counted> known = round_numbers_.sorted(scratch);
  // An extreme may be a round number too, and both counts are then of the same rows.
  const auto add = [&](uint64_t key, uint64_t count) {
    const auto place = std::partition_point(known.begin(), known.end(),
                                            [&](const Counted& each) { return each.key < key; });
    if (place != known.end() && place->key == key) {
      place->count = std::max(place->count, count);
    } else {
      known.insert(place, {key, count});
    }
  };
  if (outline_.has_buckets()) {
    add(outline_.least, outline_.least_count);
    add(outline_.greatest, outline_.greatest_count);
  }
  return known;
}

double Quantiles::relative_error() const {
  // A bucket is a part of one power of two, or else several whole ones.
  const double octaves = std::ldexp(1, outline_.dropped_bits - quantiles::kFractionBits);
  return is_small() ? 0 : octaves <= 1 ? octaves : std::exp2(octaves) - 1;
}

}  // namespace sketch
