#include "core/quantiles/quantiles.h"

#include <numeric>

#include "core/base/vectorized.h"

namespace sketch {
namespace {

using quantiles::Outline;

// Two buckets are always enough, because a key can lose every bit but its sign.
constexpr int64_t kFewestBuckets = 2;
constexpr int64_t kMostBuckets = 1'000'000;

// The four lowest flags say which of the special keys have a count.
enum Flag : uint8_t { kHasBuckets = 1 << 4, kHasFractions = 1 << 5, kAllFlags = (1 << 6) - 1 };

// The distance from the first bucket to the last.
uint64_t span_of(const Outline& outline) {
  return (outline.greatest >> outline.dropped_bits) - (outline.least >> outline.dropped_bits);
}

}  // namespace

QuantilesParameters::QuantilesParameters(int64_t buckets) : buckets(buckets) {
  check_range("buckets", static_cast<double>(buckets), kFewestBuckets, kMostBuckets);
}

QuantilesParameters QuantilesParameters::read(Reader& reader, Version /*version*/) {
  return QuantilesParameters(static_cast<int64_t>(reader.varint_in(kFewestBuckets, kMostBuckets)));
}

void QuantilesParameters::refuse_union_with(QuantilesParameters other) const {
  refuse_sizes(kKind, phrase("%u buckets", buckets), phrase("%u", other.buckets));
}

Quantiles::View::View(const Header<QuantilesParameters>& header, Reader& reader) : Header(header) {
  outline_.total = reader.varint_in(1, INT64_MAX);
  const uint64_t flags = reader.varint_in(1, kAllFlags);
  for (size_t i = 0; i < outline_.specials.size(); ++i) {
    outline_.specials[i] = (flags >> i & 1) != 0 ? reader.varint_in(1, outline_.total) : 0;
  }
  if ((flags & kHasBuckets) == 0) {
    return;
  }
  outline_.has_fractions = (flags & kHasFractions) != 0;
  outline_.least = quantiles::key_of(reader.real());
  outline_.greatest = quantiles::key_of(reader.real());
  require(outline_.has_buckets(), "Its least value is above its greatest.");
  outline_.dropped_bits = reader.varint_in(0, 63);
  shared_zeros_ = reader.varint_in(0, 63);
  buckets_ = CountedList(reader, width_of(span_of(outline_) >> shared_zeros_), parameters_.buckets);
}

template <class Visit>
void Quantiles::View::for_each(Arena* scratch, Visit visit) const {
  const uint64_t first = outline_.least >> outline_.dropped_bits;
  vectorized([&] {
    buckets_.for_each(scratch, [visit, first, zeros = shared_zeros_](const Counted& each) {
      visit(Counted{first + (each.key << zeros), each.count});
    });
  });
}

Quantiles::Quantiles(Arena* arena, const View& view) : Quantiles(arena, view.parameters()) {
  family_ = view.family();
  outline_ = view.outline_;
  buckets_.reserve(view.buckets_.size());
  view.for_each(arena, [&](const Counted& bucket) { buckets_.append(bucket); });
}

void Quantiles::refuse_total() {
  throw Error(Fault::kOverflow, "quantiles would hold more values than a bigint can count");
}

void Quantiles::add_special(uint64_t key, uint64_t weight) {
  const auto& keys = quantiles::kSpecialKeys;
  outline_.specials[std::find(keys.begin(), keys.end(), key) - keys.begin()] += weight;
}

void Quantiles::drop_bits(const Vector<Counted>& sorted, unsigned bits) {
  buckets_.clear();
  Counted* last = nullptr;
  for (const Counted& each : sorted) {
    if (last == nullptr || last->key != each.key >> bits) {
      last = &buckets_.append({each.key >> bits, 0});
    }
    last->count += each.count;
  }
  outline_.dropped_bits += bits;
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

// Two neighbouring keys fall into one bucket once the highest bit in which they differ is dropped.
// Counting those bits tells how many must go.
void Quantiles::settle() {
  close_window();
  searches_ = 0;
  if (buckets_.size() <= parameters_.buckets) {
    return;
  }
  const Vector<Counted> sorted = buckets_.sorted(arena());
  std::array<size_t, 65> joined_at{};
  for (size_t i = 1; i < sorted.size(); ++i) {
    ++joined_at[width_of(sorted[i - 1].key ^ sorted[i].key)];
  }
  unsigned bits = 0;
  for (size_t left = sorted.size(); left > parameters_.buckets;) {
    left -= joined_at[++bits];
  }
  drop_bits(sorted, bits);
}

unsigned Quantiles::merge_outline(const Outline& other, QuantilesParameters parameters) {
  count_in(other.total);
  parameters_.buckets = std::min(parameters_.buckets, parameters.buckets);
  for (size_t i = 0; i < other.specials.size(); ++i) {
    outline_.specials[i] += other.specials[i];
  }
  outline_.least = std::min(outline_.least, other.least);
  outline_.greatest = std::max(outline_.greatest, other.greatest);
  outline_.has_fractions = outline_.has_fractions || other.has_fractions;
  if (other.dropped_bits > outline_.dropped_bits) {
    close_window();
    drop_bits(buckets_.sorted(arena()), other.dropped_bits - outline_.dropped_bits);
  }
  return outline_.dropped_bits - other.dropped_bits;
}

void Quantiles::merge(const Quantiles& other) {
  other.buckets_.for_each(bucket_merger(merge_outline(other.outline_, other.parameters_)));
  tidy_if_due();
}

bool Quantiles::try_merge(const View& other, Arena* scratch) {
  other.for_each(scratch, bucket_merger(merge_outline(other.outline_, other.parameters())));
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

double Quantiles::relative_error() const {
  constexpr int kFractionBits = 52;
  // A bucket is a part of one power of two, or else several whole ones.
  const double octaves = std::ldexp(1, outline_.dropped_bits - kFractionBits);
  return is_small() ? 0 : octaves <= 1 ? octaves : std::exp2(octaves) - 1;
}

void Quantiles::write(Writer& writer) const {
  uint64_t flags =
      (outline_.has_buckets() ? kHasBuckets : 0) | (outline_.has_fractions ? kHasFractions : 0);
  for (size_t i = 0; i < outline_.specials.size(); ++i) {
    flags |= (outline_.specials[i] > 0 ? 1U : 0U) << i;
  }
  writer.varint(outline_.total);
  writer.varint(flags);
  for (const uint64_t count : outline_.specials) {
    if (count > 0) {
      writer.varint(count);
    }
  }
  if (!outline_.has_buckets()) {
    return;
  }
  // The keys of round numbers end in many zeros, which need not be stored.
  Vector<Counted> sorted = buckets_.sorted(writer.arena());
  uint64_t any_bits = 0;
  for (Counted& each : sorted) {
    any_bits |= each.key -= outline_.least >> outline_.dropped_bits;
  }
  const unsigned shared_zeros = any_bits == 0 ? 0 : std::countr_zero(any_bits);
  for (Counted& each : sorted) {
    each.key >>= shared_zeros;
  }
  writer.real(quantiles::value_of(outline_.least));
  writer.real(quantiles::value_of(outline_.greatest));
  writer.varint(outline_.dropped_bits);
  writer.varint(shared_zeros);
  CountedList::write(writer, sorted, width_of(span_of(outline_) >> shared_zeros));
}

void Quantiles::verify() const {
  require(family_ == Family::kFloat, "Its values are not numbers.");
  uint128 total = std::accumulate(outline_.specials.begin(), outline_.specials.end(), uint128{0});
  const unsigned bits = outline_.dropped_bits;
  const uint64_t first = outline_.least >> bits;
  const uint64_t last = outline_.greatest >> bits;
  for (const Counted& each : buckets_) {
    total += each.count;
    require(each.key >= first && each.key <= last, "A bucket is out of range.");
    const auto [low, high] = outline_.range_of(each.key);
    const bool has_whole_number = std::ceil(quantiles::value_of(low)) <= quantiles::value_of(high);
    require(low != quantiles::kZeroKey && (outline_.has_fractions || has_whole_number),
            "It lists a value that it should not.");
  }
  require(total == outline_.total, "Its total does not agree with its counts.");
  if (outline_.has_buckets()) {
    require(quantiles::is_finite(outline_.least) && quantiles::is_finite(outline_.greatest) &&
                count_of(buckets_, first) > 0 && count_of(buckets_, last) > 0,
            "Its least or greatest value is not in its buckets.");
    require(is_small() || 2 * buckets_.size() > parameters_.buckets, "Its buckets are too wide.");
  }
}

}  // namespace sketch
