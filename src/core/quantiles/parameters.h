#pragma once

#include "core/union.h"

namespace sketch {

struct QuantilesParameters {
  // The format version that brought the counts of repeated values. No value has version 2.
  static constexpr Version kRepeatsVersion = 3;
  static constexpr Kind kKind{'Q', "quantiles", kRepeatsVersion};
  static constexpr int32_t kDefaultBuckets = 1024;
  // Two buckets are always enough, because a key can lose every bit but its sign.
  static constexpr int64_t kFewestBuckets = 2;
  static constexpr int64_t kMostBuckets = 1'000'000;

  explicit QuantilesParameters(int64_t buckets = kDefaultBuckets) : buckets(buckets) {
    check_range("buckets", static_cast<double>(buckets), kFewestBuckets, kMostBuckets);
  }

  static QuantilesParameters read(Reader& reader, Version /*version*/) {
    return QuantilesParameters(
        static_cast<int64_t>(reader.varint_in(kFewestBuckets, kMostBuckets)));
  }
  void verify() const {}
  void write(Writer& writer) const { writer.varint(buckets); }

  // From the default size up, a key keeps six bits of its fraction even if that takes more buckets.
  // The relative error is then at most 1 / 64.
  unsigned most_dropped_bits() const { return buckets >= kDefaultBuckets ? 46 : 63; }
  size_t most_used() const { return std::max<size_t>(buckets, 2 << (63 - most_dropped_bits())); }

  // A smaller sketch counts fewer round numbers, so that they take about as many bytes as its
  // buckets.
  int round_digits() const { return buckets >= kDefaultBuckets ? 3 : buckets >= 100 ? 2 : 1; }

  Footprint footprint() const { return {48, 192.0 * buckets}; }
  bool is_as_fine_as(QuantilesParameters other) const { return buckets >= other.buckets; }
  [[noreturn]] void refuse_union_with(QuantilesParameters other) const {
    refuse_sizes(kKind, phrase("%u buckets", buckets), phrase("%u", other.buckets));
  }

  bool operator==(const QuantilesParameters&) const = default;
  friend QuantilesParameters finer(QuantilesParameters a, QuantilesParameters b) {
    return a.is_as_fine_as(b) ? a : b;
  }

  uint32_t buckets;
};

}  // namespace sketch
