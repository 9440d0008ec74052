// The parameters of a filter: its target, and the layout of its dense form.
//
// A filter with no capacity has no dense form, and its layout is all zeros. This file tells the two
// kinds apart, so that neither type of filter has to.
#pragma once

#include <limits>

#include "core/filter/fingerprints.h"
#include "core/filter/target.h"

namespace sketch {

// The part of a layout that every filter has.
struct FilterLayout {
  bool operator==(const FilterLayout&) const = default;

  // A bloom filter's key for an item, and that of a cuckoo filter with no capacity.
  uint64_t top_bits_of(uint64_t hash) const { return hash >> (64 - fingerprint_bits); }

  FilterTarget target;
  uint8_t fingerprint_bits = 0;
};

// The functions of the layout that are called here all assume that the target has a capacity.
template <std::derived_from<FilterLayout> Layout>
struct FilterParameters : Layout {
  using Layout::fingerprint_bits;
  using Layout::target;

  explicit FilterParameters(double capacity = std::numeric_limits<double>::infinity(),
                            double error_rate = FilterTarget::kDefaultErrorRate) {
    target = FilterTarget::checked(capacity, error_rate);
    if (has_dense_form()) {
      Layout::choose_sizes();
    } else {
      fingerprint_bits = target.unlimited_key_bits();
    }
  }

  static FilterParameters read(Reader& reader, Version version) {
    FilterParameters parameters(FilterTarget::read(reader, version));
    if (parameters.has_dense_form()) {
      parameters.read_sizes(reader);
    } else {
      parameters.fingerprint_bits = reader.varint_in(1, 63);
    }
    return parameters;
  }

  void write(Writer& writer) const {
    target.write(writer);
    writer.varint(fingerprint_bits);
    if (has_dense_form()) {
      Layout::write_sizes(writer);
    }
  }

  void verify() const {
    if (has_dense_form()) {
      target.verify_rate(Layout::rate_at_capacity());
    } else {
      target.verify_unlimited(fingerprint_bits);
    }
  }

  bool has_dense_form() const { return !target.is_unlimited(); }
  Version version_needed() const {
    return has_dense_form() ? kFirstVersion : FilterTarget::kUnlimitedVersion;
  }
  uint64_t most_keys() const { return target.most_keys(fingerprint_bits); }

  // A stored filter starts with the number of its form, and 0 is the list.
  uint64_t read_form(Reader& reader, uint64_t last) const {
    return reader.varint_in(0, has_dense_form() ? last : 0);
  }

  Fingerprints::Repeats repeats() const {
    const auto counted = has_dense_form() ? Fingerprints::kCounted : Fingerprints::kCountedApart;
    return Layout::kCountsRepeats ? counted : Fingerprints::kIgnored;
  }

  // The most keys to keep as a list. A filter that has a dense form may ask for it sooner.
  size_t list_limit(size_t sooner = SIZE_MAX) const {
    // A listed key takes under 24 stored bits, so up to here the list is the smaller form.
    const size_t smaller = std::min<size_t>(target.capacity / 2, Layout::bits() / 24);
    return has_dense_form() ? std::min(std::max(smaller, Layout::least_list_limit()), sooner)
                            : SIZE_MAX;
  }

  // A list needs room for its waiting batch, and for the copy that a merge makes.
  Footprint footprint() const {
    constexpr double kBytesAKey = 32;
    return {kBytesAKey, has_dense_form() ? Layout::most_bytes() : 2.0 * kMaxSketchBytes};
  }

  bool is_as_fine_as(const FilterParameters& other) const {
    return target.is_as_fine_as(other.target);
  }
  [[noreturn]] void refuse_union_with(const FilterParameters& other) const {
    target.refuse_union_with(Layout::kKind, other.target);
  }

  bool operator==(const FilterParameters&) const = default;
  friend FilterParameters finer(const FilterParameters& a, const FilterParameters& b) {
    return a.target.is_finer_than(b.target) ? a : b;
  }

  // Two releases may lay out one target differently, so equal targets are not enough.
  friend void check_same_layout(const FilterParameters& a, const FilterParameters& b) {
    if (a != b) {
      a.refuse_union_with(b);
    }
  }

 private:
  explicit FilterParameters(const FilterTarget& stored) { target = stored; }
};

}  // namespace sketch
