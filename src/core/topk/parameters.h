#pragma once

#include "core/sketch.h"

namespace sketch {

struct TopkParameters {
  // The format version that brought sketches that grow.
  static constexpr Version kGrowingVersion = 3;
  static constexpr Kind kKind{'T', "topk", kGrowingVersion};
  static constexpr int32_t kDefaultK = 10;
  static constexpr uint32_t kMaxCapacity = 1'000'000;
  // A sketch that grows stops at this many entries. By then an item that has 0.05% of the rows is
  // expected four times, so dropping the items that occurred once loses under 2% of its count.
  static constexpr size_t kMostGrownEntries = 8192;
  static constexpr int32_t kLeastPartialSize = 4096;

  // Without a capacity, the sketch grows.
  explicit TopkParameters(int64_t k = kDefaultK, std::optional<int64_t> capacity = std::nullopt);
  TopkParameters(int64_t k, int64_t capacity, bool grows);

  // Without a new capacity, it stays as it is, unless it is below the new k.
  TopkParameters resized(int64_t new_k, std::optional<int64_t> new_capacity) const {
    return {new_k, new_capacity.value_or(std::max<int64_t>(capacity, new_k)),
            grows && !new_capacity};
  }

  static TopkParameters read(Reader& reader, Version version);
  void verify() const {}
  void write(Writer& writer) const;
  Version version_needed() const { return grows ? kGrowingVersion : kFirstVersion; }

  // The most entries that a stored value has.
  size_t stored_size() const { return std::max<size_t>(capacity, grows ? kMostGrownEntries : 0); }
  // The entries in memory before pruning. An item that has 0.05% of the rows gains 4 or more
  // between two prunings of the least size, so it is seldom dropped even once.
  size_t working_size() const { return std::max<size_t>(size_t{8} * capacity, 16384); }
  // The least entries that a partial aggregate passes on. Any other had under 0.025% of its rows.
  size_t partial_size() const { return std::max<size_t>(size_t{8} * capacity, kLeastPartialSize); }

  Footprint footprint() const {
    constexpr double kEntryWithLabel = 160;
    const auto entries = static_cast<double>(working_size());
    return {kEntryWithLabel, kEntryWithLabel * entries, entries};
  }

  bool operator==(const TopkParameters&) const = default;
  // A union takes the larger k and the larger capacity, so any two sketches can be combined.
  friend TopkParameters finer(const TopkParameters& a, const TopkParameters& b) {
    return {std::max(a.k, b.k), std::max(a.capacity, b.capacity), a.grows || b.grows};
  }

  uint32_t k;
  uint32_t capacity;
  // The sketch stores more entries than its capacity where its counts are close.
  bool grows;
};

}  // namespace sketch
