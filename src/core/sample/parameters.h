#pragma once

#include "core/union.h"

namespace sketch {

struct SampleParameters {
  static constexpr Kind kKind{'S', "sample", kFamilyVersion};
  static constexpr int32_t kDefaultK = 4096;
  static constexpr int32_t kMaxK = 1'000'000;

  explicit SampleParameters(int64_t k = kDefaultK) : k(k) {
    check_range("k", static_cast<double>(k), 1, kMaxK);
  }

  static SampleParameters read(Reader& reader, Version /*version*/) {
    return SampleParameters(static_cast<int64_t>(reader.varint_in(1, kMaxK)));
  }
  void verify() const {}
  void write(Writer& writer) const { writer.varint(k); }

  // The entries in memory at which a sample is cut back to k. The spare room makes cuts rare.
  size_t working_size() const { return size_t{2} * k; }

  Footprint footprint() const {
    constexpr double kEntryWithLabel = 128;
    const auto entries = static_cast<double>(working_size());
    return {kEntryWithLabel, kEntryWithLabel * entries, entries};
  }

  bool is_as_fine_as(SampleParameters other) const { return k >= other.k; }
  [[noreturn]] void refuse_union_with(SampleParameters other) const {
    refuse_sizes(kKind, phrase("k %u", k), phrase("k %u", other.k));
  }

  bool operator==(const SampleParameters&) const = default;
  friend SampleParameters finer(SampleParameters a, SampleParameters b) {
    return a.is_as_fine_as(b) ? a : b;
  }

  uint32_t k;
};

}  // namespace sketch
