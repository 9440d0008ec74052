#include "core/hll/estimate.h"

#include <cmath>
#include <numbers>

namespace sketch::hll {
namespace {

// The likeliest number of items is too high by a factor of 1 + bias / registers. Cox and Snell's
// formula for the first-order bias gives ln 2 * zeta(3) / zeta(2)^2 for a whole matrix. Where only
// the highest ranks are known, it gives 3 ln 2 * (zeta(3) - 1) / (zeta(2) - 1)^2.
constexpr double kMatrixBias = 0.308;
constexpr double kHighestRankBias = 1.01;

// With x items to a register, a cell of weight w = 2^-exponent is zero with probability exp(-x w).
// So the log-likelihood is sum(ones[e] * log(1 - exp(-x 2^-e))) - x * zero_weight.
class Likelihood {
 public:
  Likelihood(const ColumnCounts& counts, unsigned log2m, Resolution resolution) {
    const unsigned columns = resolution.columns(log2m);
    const double registers = size_t{1} << log2m;
    for (unsigned j = 0; j < columns; ++j) {
      const unsigned exponent = exponent_of(j, columns);
      const double weight = 1 / static_cast<double>(uint64_t{1} << exponent);
      zero_weight_ += (registers - counts[j]) * weight;
      // Where only the highest ranks are known, a bit below one was filled in, and shows no item.
      const bool filled = resolution.highest_rank_only && j + 1 < columns;
      const uint32_t ones = counts[j] - (filled ? std::min(counts[j], counts[j + 1]) : 0);
      if (ones > 0) {
        ones_[exponent] += ones;
        total_ones_ += ones;
        last_ = exponent;
      }
    }
    // If every cell is set, the likelihood rises for ever. Counting half a zero gives it a peak.
    zero_weight_ = std::max(zero_weight_, std::ldexp(0.5, 1 - static_cast<int>(columns)));
    // Far to the right of the peak the curve is flat, and Newton's method would have no slope.
    first_guess_ = std::min(std::min(total_ones_, registers / std::numbers::ln2) / zero_weight_,
                            std::ldexp(8, static_cast<int>(last_)));
  }

  double total_ones() const { return total_ones_; }

  struct Peak {
    double x;
    double information;  // The inverse of the variance of log(x).
  };

  // Newton's method on x times the slope. That is convex and falling, so any start converges.
  Peak peak() const {
    Peak peak{first_guess_, 0};
    for (int step = 0; step < 100; ++step) {
      double y = std::ldexp(peak.x, -static_cast<int>(last_));
      double grown = std::expm1(y);
      double sum = 0;
      peak.information = 0;
      for (unsigned exponent = last_ + 1; exponent-- > 0 && y < 100;) {
        const double share = y / grown;
        sum += ones_[exponent] * share;
        peak.information += ones_[exponent] * share * (share + y);
        y *= 2;
        grown *= grown + 2;  // exp(2y) - 1, with no call.
      }
      const double change =
          (sum - peak.x * zero_weight_) / (peak.information - sum + peak.x * zero_weight_);
      peak.x *= 1 + change;
      // The error after this step is about the square of the change, which is then negligible.
      if (std::abs(change) < 1e-6) {
        break;
      }
    }
    return peak;
  }

 private:
  std::array<double, std::tuple_size_v<ColumnCounts>> ones_{};
  double total_ones_ = 0;
  double zero_weight_ = 0;
  double first_guess_ = 0;
  unsigned last_ = 0;
};

// The least count that a Poisson variable with this mean stays within, with this probability.
double poisson_quantile(double mean, double probability) {
  int count = 0;
  double term = std::exp(-mean);
  // The sum may round to just under 1, so the loop also ends when the terms vanish.
  for (double sum = term; sum < probability && term > 0; sum += term) {
    term *= mean / ++count;
  }
  return count;
}

}  // namespace

double Estimate::whole() const { return std::round(items); }

Bounds<double> Estimate::bounds(double confidence) const {
  const double z = deviations_for(confidence);
  const double tail = (1 - confidence) / 2;
  // Few missed items are far from normal, so their bounds come from Poisson's distribution.
  if (is_listed) {
    const double missed = deviation * deviation;
    return {std::min(at_least + poisson_quantile(missed, tail), whole()), whole(),
            std::max(at_least + poisson_quantile(missed, 1 - tail), whole())};
  }
  if (items == 0) {
    return {};
  }
  // The logarithm of the estimate is nearer to normal than the estimate, so the bounds are factors.
  const double factor = std::exp(z * deviation / items);
  // While few items have collided, the upper tail is skewed as Poisson's is (Cornish and Fisher).
  const double skew = std::max(z * z - 1, 0.0) / 6;
  return {std::max(std::round(items / factor), at_least), whole(),
          std::round(items * factor + skew)};
}

Estimate estimate_coupons(size_t coupons) {
  // Two items share a register with probability 2^-26, and a column with 1/4 + 1/16 + ... = 1/3.
  const auto seen = static_cast<double>(coupons);
  const double collisions = seen * (seen - 1) / (6 << kCouponLog2m);
  // Leaving out a negligible share of a collision keeps the ratios of small sets exact.
  constexpr double kNegligible = 0.01;
  return {collisions < kNegligible ? seen : seen + collisions, std::sqrt(collisions), seen, true};
}

Estimate estimate_matrix(const ColumnCounts& counts, unsigned log2m, Resolution resolution) {
  const Likelihood likelihood(counts, log2m, resolution);
  if (likelihood.total_ones() == 0) {
    return {};
  }
  const auto [x, information] = likelihood.peak();
  const double registers = size_t{1} << log2m;
  const double bias = (resolution.highest_rank_only ? kHighestRankBias : kMatrixBias) / registers;
  const double items = std::max(x * registers / (1 + bias), likelihood.total_ones());
  // The model treats the number of items as a Poisson variable. It is really fixed, so the Poisson
  // variance is subtracted.
  const double relative_variance = std::clamp(1 / information - 1 / items, 0.0, 1.0);
  return {items, items * std::sqrt(relative_variance), likelihood.total_ones()};
}

double deviations_for(double confidence) {
  check_confidence(confidence);
  double z = 0;
  for (int bit = 3; bit > -30; --bit) {
    const double larger = z + std::ldexp(1, bit);
    z = std::erfc(larger / std::numbers::sqrt2) >= 1 - confidence ? larger : z;
  }
  return z;
}

}  // namespace sketch::hll
