#pragma once

#include <algorithm>
#include <tuple>

#include "core/union.h"

namespace sketch {

// The width is a power of two, so that any sketch folds to any smaller one.
struct CmsParameters {
  static constexpr Kind kKind{'M', "cms", 2};
  static constexpr double kDefaultEpsilon = 0.001;
  static constexpr double kDefaultDelta = 0.01;
  static constexpr int64_t kMaxK = 100'000;

  explicit CmsParameters(double epsilon = kDefaultEpsilon, double delta = kDefaultDelta,
                         int64_t k = 0);

  static CmsParameters read(Reader& reader, Version version);
  void verify() const;
  void write(Writer& writer) const;

  size_t width() const { return size_t{1} << log2_width; }
  size_t counters() const { return width() * depth; }
  size_t candidates() const { return size_t{10} * k; }
  // The list gives way to counters of 8 bytes once it has an item for every 32 of them.
  Footprint footprint() const {
    return {8 * 32, static_cast<double>(10 * counters() + 200 * candidates()),
            static_cast<double>(2 * candidates())};
  }

  // The parameters of a union.
  CmsParameters common_with(const CmsParameters& other) const;

  bool is_as_fine_as(const CmsParameters& other) const {
    return epsilon <= other.epsilon && delta <= other.delta;
  }
  [[noreturn]] void refuse_union_with(const CmsParameters& other) const;
  Phrase description() const { return phrase("epsilon %.15g and delta %.15g", epsilon, delta); }

  bool operator==(const CmsParameters&) const = default;
  friend CmsParameters finer(const CmsParameters& a, const CmsParameters& b) {
    return std::tie(a.epsilon, a.delta) < std::tie(b.epsilon, b.delta) ? a : b;
  }

  double epsilon;
  double delta;
  uint32_t k;
  uint8_t log2_width;
  uint8_t depth;

 private:
  explicit CmsParameters(Reader& reader);
};

}  // namespace sketch
