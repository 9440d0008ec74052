#include <numbers>

#include <numeric>

#include "checks.h"

namespace sketch::test {
namespace {

Hll of(unsigned log2m, int64_t first, int64_t end) {
  return build<Hll>(HllParameters(log2m), first, end);
}

double standard_error(unsigned log2m, double factor = 0.65) {
  return factor / std::sqrt(std::ldexp(1, static_cast<int>(log2m)));
}

TEST(Hll, CountsSmallSetsExactly) {
  Hll sketch(arena(), HllParameters());
  for (int64_t count = 1; count <= 512; ++count) {
    add(sketch, count);
    const Bounds<double> bounds = sketch.estimate().bounds(0.99);
    ASSERT_EQ(bounds.lower, count);
    ASSERT_EQ(bounds.upper, count);
  }
}

TEST(Hll, AKnownItemLeavesTheBytesAlone) {
  for (const int64_t size : {5, 512, 513, 20'000}) {
    Hll sketch = of(12, 0, size);
    add(sketch, size / 2);
    EXPECT_EQ(stored(sketch), stored(of(12, 0, size)));
  }
}

TEST(Hll, DifferentSizesMergeWithTheBytesOfADirectBuild) {
  for (const unsigned coarse : {4, 5, 6, 7, 11}) {
    for (const unsigned finer_by : {1, 3, 8}) {
      for (const int64_t size : {3, 40, 700, 9000}) {
        const Hll a = of(coarse, 0, size / 3);
        const Hll b = of(coarse + finer_by, size / 4, size);
        ASSERT_EQ(stored(united(a, b)), stored(of(coarse, 0, size)));
        ASSERT_EQ(stored(united(b, a)), stored(of(coarse, 0, size)));
      }
    }
  }
}

TEST(Hll, OnlyAnExactSketchCanGrowFiner) {
  Hll exact = of(8, 0, 30);
  exact.resize(HllParameters(14));
  EXPECT_EQ(stored(exact), stored(of(14, 0, 30)));
  EXPECT_EQ(fault_of([] { of(8, 0, 300).resize(HllParameters(9)); }), Fault::kBadParameter);
}

struct Trials {
  Errors errors;
  int covered = 0;

  void add(const hll::Estimate& estimate, double truth) {
    errors.add(estimate.items, truth);
    const Bounds<double> bounds = estimate.bounds(0.95);
    covered += bounds.lower <= truth && truth <= bounds.upper ? 1 : 0;
  }

  // Each limit is four standard errors of its own statistic away from the theory.
  void check(int trials, double error) const {
    EXPECT_LT(std::abs(errors.bias()), 4 * error / std::sqrt(trials));
    EXPECT_LT(errors.rms(), error * (1 + 4 / std::sqrt(2 * trials)));
    EXPECT_GT(covered, 0.95 * trials - 4 * std::sqrt(0.95 * 0.05 * trials));
  }
};

// Sizes from 1 on, in steps of 10%.
int64_t next_size(int64_t size) { return size + 1 + size / 10; }

TEST(Hll, HasNoBumpInBiasErrorOrCoverageAsItGrows) {
  constexpr int kTrials = 400;
  constexpr unsigned kLog2m = 8;
  Random random(1);
  std::vector<Hll> sketches(kTrials, of(kLog2m, 0, 0));
  for (int64_t size = 1, added = 0; size < 30'000; added = std::exchange(size, next_size(size))) {
    Trials native;
    Trials classic;
    for (Hll& sketch : sketches) {
      for (int64_t i = added; i < size; ++i) {
        sketch.add({Family::kHashval, random.next()});
      }
      native.add(sketch.estimate(), size);
      Hll registers(sketch.as_matrix(arena(), kLog2m), 0, hll::Scheme::kOwn);
      registers.settle();
      classic.add(registers.estimate(), size);
    }
    SCOPED_TRACE(size);
    native.check(kTrials, standard_error(kLog2m));
    if (size > 30) {
      classic.check(kTrials, standard_error(kLog2m, 1.04));
    }
  }
}

TEST(Hll, BoundsCoverAtAHighConfidenceToo) {
  constexpr double kConfidence = 0.999;
  Random random(3);
  for (const auto& [log2m, size, trials] : {std::tuple(14, 2000, 4000),
                                            {14, 2100, 4000},
                                            {8, 36, 40'000},
                                            {4, 20, 40'000},
                                            {4, 300, 20'000},
                                            {8, 1000, 10'000}}) {
    int missed = 0;
    for (int trial = 0; trial < trials; ++trial) {
      Hll sketch(arena(), HllParameters(log2m));
      for (int i = 0; i < size; ++i) {
        sketch.add({Family::kNumber, random.next()});
      }
      const Bounds<double> bounds = sketch.estimate().bounds(kConfidence);
      missed += size < bounds.lower || size > bounds.upper ? 1 : 0;
    }
    const double expected = (1 - kConfidence) * trials;
    EXPECT_LE(missed, expected + 3 * std::sqrt(expected)) << size << " at log2m " << log2m;
  }
}

// Far too many items to add: each cell is set with the chance that they would give it.
hll::Estimate estimate_drawn(double items, unsigned log2m, Random& random) {
  hll::ColumnCounts counts{};
  const unsigned columns = hll::top_column(log2m) + 1;
  for (unsigned j = 0; j < columns; ++j) {
    const double share = std::ldexp(1, -static_cast<int>(hll::exponent_of(j, columns) + log2m));
    const double chance = -std::expm1(-items * share);
    for (size_t index = 0; index < size_t{1} << log2m; ++index) {
      counts[j] += random.uniform() < chance ? 1 : 0;
    }
  }
  return hll::estimate_matrix(counts, log2m, {});
}

TEST(Hll, KeepsItsErrorFarPastAnyRowCount) {
  constexpr int kTrials = 200;
  Random random(2);
  for (const unsigned log2m : {4, 8}) {
    for (int power = 5; power <= 17; ++power) {
      const double items = std::pow(10, power);
      Trials trials;
      for (int trial = 0; trial < kTrials; ++trial) {
        trials.add(estimate_drawn(items, log2m, random), items);
      }
      SCOPED_TRACE(items);
      trials.check(kTrials, standard_error(log2m));
    }
  }
}

TEST(Hll, OneSketchFollowsAHundredMillionItems) {
  Hll sketch(arena(), HllParameters());
  for (int64_t size = 1, added = 0; added < 100'000'000; size = next_size(size)) {
    for (; added < size; ++added) {
      sketch.add(item(added));
    }
    ASSERT_NEAR(sketch.estimate().items / size, 1, 4 * standard_error(12)) << size;
  }
}

TEST(Hll, TheTopOfTheRangeIsFinite) {
  constexpr unsigned kLog2m = 6;
  for (const unsigned ranks : {30U, hll::top_column(kLog2m) + 1}) {
    Hll sketch(arena(), HllParameters(kLog2m));
    for (unsigned cell = 0; cell < ranks << kLog2m; ++cell) {
      sketch.add({Family::kNumber, hll::hash_at(cell % 64, cell / 64, kLog2m)});
    }
    const Bounds<double> bounds = reopened(sketch).estimate().bounds(0.95);
    EXPECT_NEAR(std::log2(bounds.estimate), kLog2m + ranks, 2);
    EXPECT_TRUE(std::isfinite(bounds.upper));
  }
}

TEST(Hll, RegistersAreTheClassicOnes) {
  std::vector<uint8_t> expected(1 << 7);
  for (int64_t value = 0; value < 2000; ++value) {
    const uint64_t hash = item(value).hash;
    expected[hash % 128] = std::max<int>(expected[hash % 128], std::countr_zero(hash / 128) + 1);
  }
  const Vector<uint8_t> registers = of(7, 0, 2000).as_matrix(arena(), 7).highest_ranks(arena());
  EXPECT_EQ(std::vector(registers.begin(), registers.end()), expected);
}

TEST(Hll, ConfidenceGivesTheNormalQuantile) {
  EXPECT_NEAR(hll::deviations_for(0.95), 1.959964, 1e-6);
  EXPECT_NEAR(hll::deviations_for(std::erf(1 / std::numbers::sqrt2)), 1, 1e-6);
}

TEST(Hll, TakesABatchAsItWouldEachItem) {
  std::vector<uint64_t> keys(300'000);
  std::iota(keys.begin(), keys.end(), 0);
  for (const int log2m : {4, 9, 14}) {
    for (const int64_t count : {1, 10, 5000, 300'000}) {
      Hll batched(arena(), HllParameters(log2m));
      batched.add_all(Family::kNumber, std::span(keys).first(count), hash_integer);
      EXPECT_EQ(stored(batched), stored(build<Hll>(HllParameters(log2m), 0, count)));
    }
  }
}

}  // namespace
}  // namespace sketch::test
