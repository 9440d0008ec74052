#include "core/hll/regions.h"

namespace sketch::hll {

Regions::Regions(Arena* arena, std::span<const Hll* const> sketches)
    : venn_(arena, sketches), grains_(venn_.regions(), INFINITY, arena), sizes_(arena) {
  for (size_t i = 0; i < sketches.size(); ++i) {
    // The smallest set that contains a region decides how precisely the region can be measured.
    const double items = sketches[i]->estimate().items;
    for (Members region = 0; region < grains_.size(); ++region) {
      grains_[region] = (region >> i & 1) != 0 ? std::min(grains_[region], items) : grains_[region];
    }
  }
  sizes_.assign(grains_.size(), 0);
  for (Members region = 1; region < grains_.size(); ++region) {
    const double smallest_set = grains_[region];
    grains_[region] = 1 + smallest_set / venn_.registers();
    // No size may start at 0, where the search would never move it.
    sizes_[region] = std::min(venn_.rough_size(region), smallest_set) +
                     smallest_set / 16 / static_cast<double>(grains_.size());
  }
  grains_.front() = 1;
  Minimizer minimizer(arena);
  least_misfit_ = fit(sizes_, 0, minimizer);
  // The search approaches a size of 0 but never reaches it, so a tiny size is taken to be 0.
  constexpr double kNegligibleGrains = 0.02;
  for (Members region = 1; region < sizes_.size(); ++region) {
    sizes_[region] = sizes_[region] < kNegligibleGrains * grains_[region] ? 0 : sizes_[region];
  }
}

// The search is over the square roots of the sizes in grains. That keeps sizes from being negative,
// and gives all coordinates about the same error.
double Regions::fit(Vector<double>& sizes, Members fixed, Minimizer& minimizer) {
  Vector<double> roots(sizes);
  for (size_t i = 0; i < roots.size(); ++i) {
    roots[i] = 2 * std::sqrt(sizes[i] / grains_[i]);
  }
  const auto set_sizes = [&](const Vector<double>& point) {
    for (size_t i = 0; i < point.size(); ++i) {
      sizes[i] = i == fixed ? sizes[i] : grains_[i] * point[i] * point[i] / 4;
    }
  };
  const double misfit =
      minimizer.run(roots, [&](const Vector<double>& point, Vector<double>& slopes) {
        set_sizes(point);
        const double value = venn_.misfit(sizes, slopes);
        for (size_t i = 0; i < point.size(); ++i) {
          slopes[i] *= i == fixed ? 0 : grains_[i] * point[i] / 2;
        }
        return value;
      });
  set_sizes(roots);
  return misfit;
}

double Regions::union_of(Members members) const {
  double items = 0;
  for (Members region = 1; region < sizes_.size(); ++region) {
    items += (region & members) != 0 ? sizes_[region] : 0;
  }
  return items;
}

// The number of standard deviations grows as a power of the distance, with an exponent from a half
// to about 1. Each trial measures the exponent again, and moves the distance by it.
double Regions::reach(Members region, double z, double limit) {
  constexpr int kMostTrials = 8;
  constexpr double kCloseEnough = 0.03;
  const double most = std::abs(limit);
  const double grain = grains_[region];
  double distance = std::min(z * std::sqrt(grain * (sizes_[region] + grain)), most);
  double power = sizes_[region] > 0 ? 1 : 0.5;
  double last_distance = 0;
  double last_deviations = 0;
  Minimizer minimizer(sizes_.get_allocator().arena());
  Vector<double> sizes = sizes_;
  for (int trial = 0; trial < kMostTrials && distance > 0; ++trial) {
    // The items that the region gains or loses may belong in one that is empty so far.
    for (Members other = 1; other < sizes.size(); ++other) {
      const bool is_near = std::has_single_bit(other ^ region) || std::has_single_bit(other);
      sizes[other] = std::max(sizes[other], is_near ? std::min(distance, grains_[other]) / 8 : 0);
    }
    sizes[region] = std::max(sizes_[region] + std::copysign(distance, limit), 0.0);
    const double loss = fit(sizes, region, minimizer) - least_misfit_;
    const double deviations = std::sqrt(2 * std::max(loss, z * z / 128));
    if (distance == most && deviations <= z) {
      break;
    }
    if (last_distance > 0 && last_distance != distance) {
      power = std::clamp(
          std::log(deviations / last_deviations) / std::log(distance / last_distance), 0.5, 3.0);
    }
    last_deviations = deviations;
    last_distance =
        std::exchange(distance, std::min(distance * std::pow(z / deviations, 1 / power), most));
    if (std::abs(deviations / z - 1) < kCloseEnough) {
      break;
    }
  }
  // Only about one item in a grain changes the matrices, so a region could have a few grains of
  // items that left no sign. The likelihood misses that where the region is small, so the upper
  // bound is widened for it.
  return limit > 0 ? std::hypot(distance, z * z / 2 * (grain - 1)) : distance;
}

}  // namespace sketch::hll
