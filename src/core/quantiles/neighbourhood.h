#pragma once

#include "core/quantiles/bucket.h"

namespace sketch::quantiles {

// A bucket with a spike holds far more than its neighbours suggest.
enum class Profile : uint8_t { kEven, kUneven, kSpike };

// Judges from the buckets around one whether its loose rows are likely to be spread evenly. Each
// neighbour suggests how many rows the bucket would hold if it were as dense.
class Neighbourhood {
 public:
  // How many buckets count on each side.
  static constexpr int kReach = 2;

  explicit Neighbourhood(const Bucket& middle);

  // A neighbour is left out if it lies beyond the least or the greatest value.
  void add(int offset, const Bucket& neighbour);

  // It is even if spreading its rows evenly is unlikely to misplace more than this many.
  Profile profile(double tolerance) const;

 private:
  bool has_spike() const;
  bool is_even_within(double rows) const;

  double rows_;
  double width_;
  // What the neighbours suggest from all their rows, in no order.
  std::array<double, size_t{2} * kReach> from_all_{};
  size_t neighbours_ = 0;
  // What each suggests from its spread rows, in order, with the bucket itself in the middle.
  std::array<double, 2 * kReach + 1> from_spread_{};
};

}  // namespace sketch::quantiles
