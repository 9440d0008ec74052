// A quantiles sketch to and from its stored bytes. See docs/format.md.

#include <numeric>

#include "core/quantiles/bucket.h"
#include "core/quantiles/quantiles.h"

namespace sketch {
namespace {

using quantiles::kFractionBits;
using quantiles::kZeroKey;
using quantiles::Outline;
using quantiles::value_of;

// The four lowest flags say which of the special keys have a count.
enum Flag : uint8_t { kHasBuckets = 1 << 4, kHasFractions = 1 << 5, kAllFlags = (1 << 6) - 1 };

uint64_t span_of(const Outline& outline) { return outline.last_bucket() - outline.first_bucket(); }

// Where the values are whole, a bucket that is no wider than 1 holds only one of them. That value's
// count needn't be stored again.
bool is_implied(const Outline& outline, uint64_t bucket) {
  const unsigned bits = outline.dropped_bits;
  const uint64_t low = bucket << bits;
  const uint64_t size = low < kZeroKey ? kZeroKey - low : (low - kZeroKey) | low_bits(~0UL, bits);
  return !outline.has_fractions &&
         (size >> kFractionBits) + bits <= quantiles::kOctaveBias + kFractionBits;
}

}  // namespace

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
  buckets_ =
      CountedList(reader, width_of(span_of(outline_) >> shared_zeros_), parameters_.most_used());
  read_repeats(reader);
}

void Quantiles::View::read_repeats(Reader& reader) {
  if (outline_.is_exact()) {
    outline_.least_count = buckets_.count_at(0);
    outline_.greatest_count = buckets_.count_at(buckets_.size() - 1);
    return;
  }
  if (version() == kFirstVersion) {
    outline_.has_uncounted_repeats = true;
    outline_.least_count = outline_.greatest_count = 1;
    return;
  }
  outline_.has_uncounted_repeats = reader.varint_in(0, 1) != 0;
  outline_.least_count = reader.varint_in(1, outline_.total);
  outline_.greatest_count = reader.varint_in(1, outline_.total);
  if (const size_t listed = reader.varint_in(0, UINT32_MAX); listed > 0) {
    first_code_ = reader.varint();
    code_gaps_ = Packed(reader, listed - 1);
    round_counts_ = Packed(reader, listed);
  }
}

Quantiles::Quantiles(Arena* arena, const View& view) : Quantiles(arena, view.parameters()) {
  family_ = view.family();
  outline_ = view.outline_;
  buckets_.reserve(view.buckets_.size());
  view.for_each(arena, [&](const Counted& bucket) { buckets_.append(bucket); });
  take_round_numbers(view, arena);
}

void Quantiles::take_round_numbers(const View& other, Arena* scratch) {
  if (is_small()) {
    return;
  }
  const Outline& theirs = other.outline_;
  if (theirs.is_exact()) {
    other.for_each(scratch,
                   [&](const Counted& each) { count_if_round(value_of(each.key), each.count); });
  } else if (!theirs.has_fractions) {
    other.for_each(scratch, [&](const Counted& each) {
      if (is_implied(theirs, each.key)) {
        count_if_round(value_of(theirs.range_of(each.key).first), each.count);
      }
    });
  }
  const Vector<uint64_t> counts = other.round_counts_.unpack(scratch);
  const Vector<uint64_t> gaps = other.code_gaps_.unpack(scratch);
  if (!counts.empty() && !window_.empty() && code_window_.empty()) {
    // A thousand codes are about one power of ten.
    code_window_start_ = other.first_code_ - std::min<uint64_t>(other.first_code_, 1000);
    code_window_.assign(6000, 0);
  }
  const Window window{code_window_, code_window_start_};
  uint64_t code = other.first_code_;
  for (size_t i = 0; i < counts.size(); ++i) {
    code += i > 0 ? gaps[i - 1] + 1 : 0;
    if (!window.count(code, counts[i] + 1)) {
      count_round(quantiles::round_number_with(code), counts[i] + 1);
    }
  }
}

// The codes and counts that are stored, in order.
Vector<Counted> Quantiles::listed_round_numbers(Arena* scratch) const {
  Vector<Counted> listed(scratch);
  round_numbers_.for_each([&](const Counted& each) {
    if (!is_implied(outline_, each.key >> outline_.dropped_bits)) {
      const auto code = quantiles::round_code_of(value_of(each.key), parameters_.round_digits());
      listed.push_back({code.value(), each.count});
    }
  });
  sort(listed, [](const Counted& a, const Counted& b) { return a.key < b.key; });
  return listed;
}

Version Quantiles::version_needed() const {
  const auto is_unlisted = [&](const Counted& each) {
    return is_implied(outline_, each.key >> outline_.dropped_bits);
  };
  const bool fits_the_first =
      is_small() || (outline_.has_uncounted_repeats && outline_.least_count == 1 &&
                     outline_.greatest_count == 1 && buckets_.size() <= parameters_.buckets &&
                     std::all_of(round_numbers_.begin(), round_numbers_.end(), is_unlisted));
  return fits_the_first ? kFirstVersion : QuantilesParameters::kRepeatsVersion;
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
  // The keys of small whole numbers end in many zeros, which need not be stored.
  Vector<Counted> sorted = buckets_.sorted(writer.arena());
  uint64_t any_bits = 0;
  for (Counted& each : sorted) {
    any_bits |= each.key -= outline_.first_bucket();
  }
  const unsigned shared_zeros = any_bits == 0 ? 0 : std::countr_zero(any_bits);
  for (Counted& each : sorted) {
    each.key >>= shared_zeros;
  }
  writer.real(value_of(outline_.least));
  writer.real(value_of(outline_.greatest));
  writer.varint(outline_.dropped_bits);
  writer.varint(shared_zeros);
  CountedList::write(writer, sorted, width_of(span_of(outline_) >> shared_zeros));
  if (version_needed() > kFirstVersion) {
    write_repeats(writer);
  }
}

void Quantiles::write_repeats(Writer& writer) const {
  const Vector<Counted> listed = listed_round_numbers(writer.arena());
  writer.varint(outline_.has_uncounted_repeats ? 1 : 0);
  writer.varint(outline_.least_count);
  writer.varint(outline_.greatest_count);
  writer.varint(listed.size());
  if (listed.empty()) {
    return;
  }
  writer.varint(listed.front().key);
  Packed::Builder gaps(writer.arena());
  for (size_t i = 1; i < listed.size(); ++i) {
    gaps.put(listed[i].key - listed[i - 1].key - 1);
  }
  gaps.finish(writer);
  Packed::write(writer, listed, [](const Counted& each) { return each.count - 1; });
}

void Quantiles::verify() const {
  require(family_ == Family::kFloat, "Its values are not numbers.");
  uint128 total = std::accumulate(outline_.specials.begin(), outline_.specials.end(), uint128{0});
  for (const Counted& each : buckets_) {
    total += each.count;
  }
  require(total == outline_.total, "Its total does not agree with its counts.");
  if (!outline_.has_buckets()) {
    return;
  }
  require(is_small() || 2 * buckets_.size() > parameters_.buckets, "Its buckets are too wide.");
  const Vector<Counted> known = known_values(arena());
  for (const Counted& each : known) {
    const double value = value_of(each.key);
    require(quantiles::is_finite(each.key) && value != 0 && each.key >= outline_.least &&
                each.key <= outline_.greatest && each.count > 0 &&
                buckets_.find(each.key >> outline_.dropped_bits) != nullptr &&
                (outline_.has_fractions || value == std::trunc(value)),
            "An extreme or a round number is not in its buckets.");
  }
  buckets_.for_each([&](const Counted& each) {
    require(each.key >= outline_.first_bucket() && each.key <= outline_.last_bucket(),
            "A bucket is out of range.");
    const auto [low, high] = outline_.range_of(each.key);
    require(low <= high, "It lists a value that it should not.");
    require(quantiles::Bucket(outline_, each, known).adds_up(),
            "A bucket's count does not agree with those of its values.");
  });
}

}  // namespace sketch
