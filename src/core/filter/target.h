// What bloom and cuckoo filters share.
#pragma once

#include <cstdint>
#include <tuple>

#include "core/sketch.h"

namespace sketch {

// The promise of a filter: up to `capacity` items, it errs at no more than `error_rate`.
struct FilterTarget {
  static constexpr double kDefaultErrorRate = 0.01;

  // A fraction of an item is rounded up.
  static FilterTarget checked(double capacity, double error_rate);

  static FilterTarget read(Reader& reader);
  void write(Writer& writer) const;

  bool is_finer_than(const FilterTarget& other) const {
    return std::tie(capacity, other.error_rate) > std::tie(other.capacity, error_rate);
  }
  bool is_as_fine_as(const FilterTarget& other) const {
    return capacity >= other.capacity && error_rate <= other.error_rate;
  }
  Error mismatch_with(Kind kind, const FilterTarget& other) const;
  Phrase description() const;
  bool operator==(const FilterTarget&) const = default;

  uint64_t room_with(uint64_t items) const { return items < capacity ? capacity - items : 0; }

  void check_size(Kind kind, double bits) const;
  // Refuses a stored layout of so many bits if it is too large, or far larger than any would be.
  void check_stored_size(double bits) const;
  // Refuses a stored layout that would err at this rate once it is full.
  void verify_rate(double rate_at_capacity) const;
  [[noreturn, gnu::cold]] void refuse_full(Kind kind, double items) const;
  [[noreturn]] void refuse_resize(Kind kind, const FilterTarget& wanted, const char* reason) const;

  // The most fingerprints to keep as a list, for a filter whose dense form has so many bits.
  size_t list_limit(size_t bits) const;

  uint64_t capacity = 0;
  double error_rate = kDefaultErrorRate;
};

template <class P>
concept FilterParameters = requires(const P parameters) {
  { parameters.target } -> std::convertible_to<FilterTarget>;
};

// Two releases may lay out one target differently, so equal targets are not enough.
template <FilterParameters P>
void check_same_layout(const P& a, const P& b) {
  if (a != b) {
    throw a.mismatch_with(b);
  }
}

// Adds wait in a batch. Their cache misses then overlap, which they can't do with the executor's
// work between them.
constexpr size_t kLeastBatch = 64;

}  // namespace sketch
