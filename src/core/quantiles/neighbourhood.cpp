#include "core/quantiles/neighbourhood.h"

#include <functional>

namespace sketch::quantiles {

Neighbourhood::Neighbourhood(const Bucket& middle)
    : rows_(static_cast<double>(middle.spread())), width_(middle.spread_width()) {
  from_spread_.fill(rows_);
}

void Neighbourhood::add(int offset, const Bucket& neighbour) {
  // A few rows in a far narrower bucket are too little to go by.
  constexpr uint64_t kEnoughRows = 100;
  if (neighbour.width() <= (neighbour.count() < kEnoughRows ? width_ / 4 : 0)) {
    return;
  }
  const auto scaled = [&](uint64_t rows, double width) {
    return static_cast<double>(rows) * (width_ / width);
  };
  const double from_all = scaled(neighbour.count(), neighbour.width());
  from_all_[neighbours_++] = from_all;
  from_spread_[kReach + offset] = neighbour.spread_width() > 0
                                      ? scaled(neighbour.spread(), neighbour.spread_width())
                                      : from_all;
}

Profile Neighbourhood::profile(double tolerance) const {
  if (has_spike()) {
    return Profile::kSpike;
  }
  return is_even_within(tolerance) ? Profile::kEven : Profile::kUneven;
}

bool Neighbourhood::has_spike() const {
  constexpr double kFarMore = 4;
  // Where rows are scarce, chance alone may put this many in one bucket.
  constexpr double kByChance = 12;
  // The fullest neighbour may be the other half of the same spike, so the next one is taken.
  auto suggested = from_all_;
  std::sort(suggested.begin(), suggested.end(), std::greater());
  return rows_ > kFarMore * suggested[neighbours_ > 1 ? 1 : 0] + kByChance;
}

// The counts must be level, or else lie on a gentle curve. A straight slope misplaces an eighth of
// its rise over one bucket, and a spike bends the curve by up to twice its rows.
bool Neighbourhood::is_even_within(double rows) const {
  const auto& counts = from_spread_;
  const auto [lowest, highest] = std::minmax_element(counts.begin(), counts.end());
  if (neighbours_ > 0 && std::max(rows_ - *lowest, *highest - rows_) <= 0.8 * rows) {
    return true;
  }
  double bend = 0;
  for (size_t i = 1; i + 1 < counts.size(); ++i) {
    bend = std::max(bend, std::abs(counts[i - 1] - 2 * counts[i] + counts[i + 1]));
  }
  const double rise = std::abs(counts[kReach + 1] - counts[kReach - 1]) / 2;
  return neighbours_ == from_all_.size() && bend / 2 + rise / 8 <= rows;
}

}  // namespace sketch::quantiles
