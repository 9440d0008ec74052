// Tells the value at any fraction of a distribution. Each value becomes a key that sorts as it
// does, the key's low bits are dropped, and what is left is counted. As few bits are dropped as
// leave at most `buckets` different keys.
//
// That is the bucket of Tene's HdrHistogram, with the collapse of UDDSketch (Epicoco and others,
// 2020). It needs no logarithm, and the bits to drop depend only on the set of values. So the bytes
// are the same on every machine and in any order.
#pragma once

#include <array>
#include <utility>

#include "core/format/counted_list.h"
#include "core/quantiles/keys.h"
#include "core/union.h"

namespace sketch {

struct QuantilesParameters {
  static constexpr Kind kKind{'Q', "quantiles"};
  static constexpr int32_t kDefaultBuckets = 1024;

  explicit QuantilesParameters(int64_t buckets = kDefaultBuckets);

  static QuantilesParameters read(Reader& reader, Version version);
  void verify() const {}
  void write(Writer& writer) const { writer.varint(buckets); }

  Footprint footprint() const { return {48, 96.0 * buckets}; }
  bool is_as_fine_as(QuantilesParameters other) const { return buckets >= other.buckets; }
  [[noreturn]] void refuse_union_with(QuantilesParameters other) const;

  bool operator==(const QuantilesParameters&) const = default;
  friend QuantilesParameters finer(QuantilesParameters a, QuantilesParameters b) {
    return a.is_as_fine_as(b) ? a : b;
  }

  uint32_t buckets;
};

namespace quantiles {

// These keys are counted apart, so that no bucket blurs them.
constexpr std::array kSpecialKeys = {kZeroKey - kInfiniteSize, kZeroKey, kZeroKey + kInfiniteSize,
                                     kNanKey};

// All that a sketch knows beside its buckets.
struct Outline {
  bool has_buckets() const { return least <= greatest; }

  // The least and the greatest whole key that a value in this bucket can have.
  std::pair<uint64_t, uint64_t> range_of(uint64_t bucket) const {
    const uint64_t low = std::max(bucket << dropped_bits, least);
    const uint64_t high =
        std::min(bucket << dropped_bits | low_bits(UINT64_MAX, dropped_bits), greatest);
    return {low == kZeroKey && low < high ? low + 1 : low, high};
  }

  uint64_t total = 0;
  std::array<uint64_t, kSpecialKeys.size()> specials{};
  // The whole keys of the extremes among the values in buckets.
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  uint8_t dropped_bits = 0;
  bool has_fractions = false;
};

}  // namespace quantiles

class Quantiles : public Summary<QuantilesParameters> {
 public:
  class View : public Header<QuantilesParameters> {
   public:
    View(const Header<QuantilesParameters>& header, Reader& reader);
    int64_t total() const { return static_cast<int64_t>(outline_.total); }

   private:
    friend Quantiles;

    // Calls visit(bucket) in ascending order.
    template <class Visit>
    void for_each(Arena* scratch, Visit visit) const;

    quantiles::Outline outline_;
    unsigned shared_zeros_ = 0;
    CountedList buckets_;
  };

  Quantiles(Arena* arena, QuantilesParameters parameters)
      : Summary(parameters), buckets_(arena), window_(arena) {}
  Quantiles(Arena* arena, const View& view);

  Arena* arena() const { return buckets_.arena(); }
  // No bit has been dropped, so every value is known.
  bool is_small() const { return outline_.dropped_bits == 0; }

  void add_value(double value, uint64_t weight) {
    if (weight == 0) [[unlikely]] {
      return;
    }
    count_in(weight);
    family_ = Family::kFloat;
    const uint64_t key = quantiles::key_of(value);
    if (key == quantiles::kZeroKey || !quantiles::is_finite(key)) [[unlikely]] {
      return add_special(key, weight);
    }
    outline_.least = std::min(outline_.least, key);
    outline_.greatest = std::max(outline_.greatest, key);
    outline_.has_fractions = outline_.has_fractions || value != std::trunc(value);
    if (!window().count(key >> outline_.dropped_bits, weight)) {
      count_in_table(key >> outline_.dropped_bits, weight);
      tidy_if_due();
    }
  }

  void merge(const Quantiles& other);
  bool try_merge(const View& other, Arena* scratch);
  void resize(QuantilesParameters parameters);
  void settle();

  int64_t total() const { return static_cast<int64_t>(outline_.total); }
  const quantiles::Outline& outline() const { return outline_; }
  const Table<Counted>& buckets() const { return buckets_; }
  // The most by which the two ends of a bucket differ, as a share of the one nearer to zero.
  double relative_error() const;

  void write(Writer& writer) const;
  void verify() const;

 private:
  void count_in(uint64_t weight) {
    if (weight > INT64_MAX - outline_.total) [[unlikely]] {
      refuse_total();
    }
    outline_.total += weight;
  }

  struct Window {
    // Returns false if the key is outside.
    bool count(uint64_t key, uint64_t more) const {
      const bool is_within = key - start < counts.size();
      if (is_within) [[likely]] {
        counts[key - start] += more;
      }
      return is_within;
    }

    std::span<uint64_t> counts;
    uint64_t start;
  };

  Window window() { return {window_, window_start_}; }

  void count_in_table(uint64_t key, uint64_t count) {
    buckets_[key].count += count;
    ++searches_;
  }

  // Gives a function that takes in a bucket of another sketch, less so many bits.
  auto bucket_merger(unsigned bits) {
    return [this, bits, window = window()](const Counted& each) {
      if (!window.count(each.key >> bits, each.count)) {
        count_in_table(each.key >> bits, each.count);
      }
    };
  }

  // Tidying sorts all the buckets, so it waits until many adds can share that cost.
  void tidy_if_due() {
    if (buckets_.size() > size_t{2} * parameters_.buckets ||
        searches_ > size_t{16} * parameters_.buckets) [[unlikely]] {
      tidy();
    }
  }

  [[noreturn, gnu::cold]] static void refuse_total();
  void add_special(uint64_t key, uint64_t weight);
  // Takes in all of another sketch but its buckets, and returns how many more bits those must lose.
  unsigned merge_outline(const quantiles::Outline& other, QuantilesParameters parameters);
  void tidy();
  void close_window();
  void drop_bits(const Vector<Counted>& sorted, unsigned bits);

  quantiles::Outline outline_;
  Table<Counted> buckets_;
  // In a busy sketch, counts for the keys around the middle wait here, where they need no search.
  Vector<uint64_t> window_;
  uint64_t window_start_ = 0;
  size_t searches_ = 0;
};

}  // namespace sketch
