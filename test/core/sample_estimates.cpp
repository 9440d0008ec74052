// A sample's estimates have no bias, and its bounds cover.

#include "checks.h"

namespace sketch::test {
namespace {

using sample::Rate;

// The items that have the property are given a weight, and the others none.
size_t matches_in(const Sample& sketch) {
  size_t matches = 0;
  sketch.for_each([&](Bytes /*label*/, int64_t weight) { matches += weight; });
  return matches;
}

struct Trials {
  Trials(int64_t k, int64_t items, int64_t subset, int count, double confidence) {
    for (int64_t trial = 0; trial < count; ++trial) {
      Sample sketch(arena(), SampleParameters(k));
      for (int64_t i = 0; i < items; ++i) {
        const int64_t value = trial * items + i;
        sketch.add(item(value), i < subset ? 1 : 0, [&] { return Label{object_bytes(value)}; });
      }
      sketch.settle();
      const Bounds<double> found = sketch.rate().bounds(matches_in(sketch), confidence);
      errors.add(found.estimate, static_cast<double>(subset));
      too_high += found.lower > static_cast<double>(subset) ? 1.0 / count : 0;
      too_low += found.upper < static_cast<double>(subset) ? 1.0 / count : 0;
    }
  }

  Errors errors;
  double too_high = 0;
  double too_low = 0;
};

TEST(SampleEstimates, HaveNoBiasAndEachBoundHolds) {
  constexpr int kTrials = 1000;
  constexpr double kTail = 0.1;
  // A subset of 10 is expected to have one match in the second case, and a subset of 50 five.
  for (const auto& [k, items] : {std::pair(4, 50), {30, 300}, {49, 50}}) {
    for (const int64_t subset : {1, 10, 50, items}) {
      const Trials trials(k, items, subset, kTrials, 1 - 2 * kTail);
      const double most_misses = kTail + 2.5 * std::sqrt(kTail / kTrials);
      EXPECT_LT(std::abs(trials.errors.bias()), 3.5 * trials.errors.rms() / std::sqrt(kTrials));
      EXPECT_LT(trials.too_high, most_misses) << k << " " << subset;
      EXPECT_LT(trials.too_low, most_misses) << k << " " << subset;
    }
  }
}

TEST(SampleEstimates, HaveTheStatedErrorAndBoundsThatAreNoWiderThanNeeded) {
  const Trials trials(256, 4000, 4000, 400, 0.8);
  const Rate rate = build<Sample>(SampleParameters(256), 0, 4000).rate();
  EXPECT_NEAR(trials.errors.rms() / rate.standard_error(256), 1, 0.1);
  EXPECT_NEAR(trials.too_high + trials.too_low, 0.2, 0.05);
}

TEST(SampleEstimates, ATinySampleDoesNotUnderstateItsError) {
  const Trials trials(6, 60, 60, 4000, 0.8);
  EXPECT_NEAR(trials.errors.rms() / Rate(~uint64_t{0} / 10).standard_error(6), 1, 0.05);
}

// These are the published limits of a Poisson count, which a tiny rate approaches.
TEST(SampleEstimates, FewMatchesHavePoissonsBounds) {
  for (const unsigned bits : {20, 40, 63}) {
    const Rate rate(uint64_t{1} << (64 - bits));
    for (const auto& [matches, lower, upper] : {std::tuple(0, 0.0, 3.6889),
                                                {1, 0.0253, 5.5716},
                                                {5, 1.6235, 11.6683},
                                                {100, 81.3640, 121.6268}}) {
      const Bounds<double> found = rate.bounds(matches, 0.95);
      EXPECT_NEAR(found.lower / rate.stands_for(), lower, 1e-4);
      EXPECT_EQ(found.estimate, std::ldexp(matches, static_cast<int>(bits)));
      EXPECT_NEAR(found.upper / rate.stands_for(), upper, 1e-4);
    }
  }
}

// At a rate of a half, n items all escape with probability 2^-n.
TEST(SampleEstimates, NoMatchLeavesRoomForTheItemsThatMayHaveEscaped) {
  const Rate half(uint64_t{1} << 63);
  EXPECT_EQ(half.bounds(0, 0.95).upper, 5);
  EXPECT_EQ(half.bounds(0, 0.999).upper, 10);
  EXPECT_EQ(half.bounds(0, 1 - 1e-15).upper, 50);
}

TEST(SampleEstimates, StayInOrderAtTheExtremes) {
  for (const uint64_t threshold : {uint64_t{0}, uint64_t{1}, ~uint64_t{0} / 3, ~uint64_t{0}}) {
    for (const size_t matches : {0, 1, 100'000}) {
      for (const double confidence : {1e-300, std::nextafter(1, 0)}) {
        const auto [lower, estimate, upper] = Rate(threshold).bounds(matches, confidence);
        EXPECT_TRUE(matches <= lower && lower <= estimate && estimate <= upper && upper < 1e25);
      }
    }
  }
}

}  // namespace
}  // namespace sketch::test
