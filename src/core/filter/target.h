#pragma once

#include <cstdint>
#include <tuple>

#include "core/union.h"

namespace sketch {

// The promise of a filter: up to `capacity` items, it errs at no more than `error_rate`.
//
// An unlimited filter is always a list, of fingerprints that are long enough to keep the rate until
// the list fills 256 MB.
struct FilterTarget {
  static constexpr double kDefaultErrorRate = 0.01;

  static constexpr uint64_t kUnlimited = UINT64_MAX;
  static constexpr Version kUnlimitedVersion = 2;

  // A fraction of an item is rounded up, and infinity means no limit.
  static FilterTarget checked(double capacity, double error_rate);

  static FilterTarget read(Reader& reader, Version version);
  void write(Writer& writer) const;

  bool is_unlimited() const { return capacity == kUnlimited; }
  unsigned unlimited_key_bits() const;
  // The capacity, or else as many keys of this length as keep the rate.
  uint64_t most_keys(unsigned key_bits) const;
  // Refuses the keys of a stored unlimited filter if they are so short that it would soon be full.
  void verify_unlimited(unsigned key_bits) const;

  bool is_finer_than(const FilterTarget& other) const {
    return std::tie(capacity, other.error_rate) > std::tie(other.capacity, error_rate);
  }
  bool is_as_fine_as(const FilterTarget& other) const {
    return capacity >= other.capacity && error_rate <= other.error_rate;
  }
  [[noreturn]] void refuse_union_with(Kind kind, const FilterTarget& other) const;
  Phrase description() const;
  bool operator==(const FilterTarget&) const = default;

  void check_size(Kind kind, double bits) const;
  // Refuses a stored layout of so many bits if it is too large, or far larger than any would be.
  void check_stored_size(double bits) const;
  // Refuses a stored layout that would err at this rate once it is full.
  void verify_rate(double rate_at_capacity) const;
  [[noreturn, gnu::cold]] void refuse_full(Kind kind, double items) const;
  [[noreturn]] void refuse_resize(Kind kind, const FilterTarget& wanted, const char* reason) const;

  uint64_t capacity = kUnlimited;
  double error_rate = kDefaultErrorRate;
};

}  // namespace sketch
