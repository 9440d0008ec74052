#pragma once

#include <cmath>

#include "core/hll/scheme.h"
#include "core/union.h"

namespace sketch {

class HllParameters {
 public:
  static constexpr Kind kKind{'H', "hll", 3};

  static constexpr Version kSchemeVersion = 2;
  static constexpr Version kUnsizedSchemeVersion = 3;

  // Leaves the size to the first item: postgresql-hll's hashes have a default of their own.
  HllParameters() = default;
  explicit HllParameters(hll::Scheme scheme) : scheme_(scheme) {}
  explicit HllParameters(int64_t log2m, hll::Scheme scheme = hll::Scheme::kOwn);

  static HllParameters read(Reader& reader, Version version);
  void verify() const {}
  void write(Writer& writer) const {
    writer.byte(static_cast<uint8_t>(scheme_) << kLog2mBits | log2m_);
  }

  hll::Scheme scheme() const { return scheme_; }
  Version version_needed() const {
    if (scheme_ == hll::Scheme::kOwn) {
      return kFirstVersion;
    }
    return is_chosen() ? kSchemeVersion : kUnsizedSchemeVersion;
  }
  bool is_chosen() const { return log2m_ != 0; }
  unsigned log2m() const { return is_chosen() ? log2m_ : hll::default_log2m(scheme_); }
  HllParameters chosen_for(Family family) const;
  // This limit is part of the format: a count must not depend on which release built the sketch.
  size_t small_limit() const { return std::max<size_t>((size_t{1} << log2m()) / 8, 16); }
  // A dense sketch takes about twenty columns of the matrix, and as much again in memory that its
  // list has freed.
  Footprint footprint() const { return {40, std::ldexp(5, static_cast<int>(log2m()))}; }

  // A size that has not been chosen counts as the coarsest, so a union takes the other one.
  bool is_as_fine_as(HllParameters other) const { return log2m_ >= other.log2m_; }
  [[noreturn]] void refuse_union_with(HllParameters other) const;

  bool operator==(const HllParameters&) const = default;
  friend HllParameters finer(HllParameters a, HllParameters b) {
    a.log2m_ = std::max(a.log2m_, b.log2m_);
    a.scheme_ = std::max(a.scheme_, b.scheme_);
    return a;
  }

 private:
  static constexpr unsigned kHashvalLog2m = 11;

  static constexpr unsigned kLog2mBits = 5;

  uint8_t log2m_ = 0;
  hll::Scheme scheme_ = hll::Scheme::kOwn;
};

}  // namespace sketch
