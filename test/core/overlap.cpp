#include "core/hll/overlap.h"

#include <functional>

#include "checks.h"

namespace sketch::test {
namespace {

using hll::Members;

Hll of(unsigned log2m, int64_t first, int64_t end) {
  return build<Hll>(HllParameters(log2m), first, end);
}

TEST(Overlap, IsExactForLists) {
  const std::array sets{of(12, 0, 100), of(14, 60, 900), of(12, 70, 300)};
  const Hll excluded = of(12, 95, 500);
  const Bounds<double> bounds = hll::Overlap(arena(), sets, &excluded).bounds(0.95);
  EXPECT_EQ(std::tuple(bounds.lower, bounds.estimate, bounds.upper), std::tuple(25, 25, 25));
  EXPECT_DOUBLE_EQ(hll::jaccard(arena(), sets[0], sets[2]), 0.1);
}

TEST(Overlap, EqualSketchesShareEverything) {
  const std::vector sets(5, of(10, 0, 50'000));
  EXPECT_EQ(hll::Overlap(arena(), sets).bounds(0.95).estimate, sets[0].estimate().whole());
  EXPECT_EQ(hll::Overlap(arena(), sets, sets.data()).bounds(0.95).estimate, 0);
  EXPECT_EQ(hll::jaccard(arena(), sets[0], sets[1]), 1);
}

struct Diagram {
  const char* name;
  unsigned sets;
  // The last set is then the one to leave out.
  bool has_none_of;
  // The size of each region.
  std::function<double(Members)> size_of;
  unsigned log2m = 12;
  bool as_registers = false;
};

struct Outcome {
  Errors ours;
  // Of inclusion and exclusion over the estimates of all unions.
  Errors plain;
  double coverage = 0;
};

std::vector<Hll> draw(const Diagram& diagram, Random& random) {
  std::vector sets(diagram.sets, of(diagram.log2m, 0, 0));
  for (Members region = 1; region < 1U << diagram.sets; ++region) {
    for (int64_t left = std::llround(diagram.size_of(region)); left > 0; --left) {
      const Item drawn{Family::kHashval, random.next()};
      for_each_one(region, [&](unsigned i) { sets[i].add(drawn); });
    }
  }
  if (diagram.as_registers) {
    sets[0] = Hll(sets[0].as_matrix(arena(), diagram.log2m - 1), 0, hll::Scheme::kOwn);
    sets[0].settle();
  }
  return sets;
}

double inclusion_and_exclusion(const std::vector<Hll>& sets, Members wanted) {
  double sum = 0;
  for (Members members = 1; members < 1U << sets.size(); ++members) {
    if ((members | wanted) + 1 == 1U << sets.size()) {
      Hll all = of(sets[0].log2m(), 0, 0);
      for_each_one(members, [&](unsigned i) { all = united(all, sets[i]); });
      sum += (std::popcount(members & wanted) % 2 == 1 ? 1 : -1) * all.estimate().items;
    }
  }
  return sum;
}

Outcome try_out(const Diagram& diagram, int trials, double confidence = 0.95) {
  Random random(1);
  Outcome outcome;
  const unsigned count = diagram.sets - (diagram.has_none_of ? 1 : 0);
  const Members wanted = (1U << count) - 1;
  const double truth = std::round(diagram.size_of(wanted));
  for (int trial = 0; trial < trials; ++trial) {
    const std::vector<Hll> sets = draw(diagram, random);
    const Bounds<double> bounds = hll::Overlap(arena(), std::span(sets).first(count),
                                               diagram.has_none_of ? &sets.back() : nullptr)
                                      .bounds(confidence);
    EXPECT_TRUE(0 <= bounds.lower && bounds.lower <= bounds.estimate &&
                bounds.estimate <= bounds.upper);
    outcome.coverage += bounds.lower <= truth && truth <= bounds.upper ? 1.0 / trials : 0;
    outcome.ours.add(bounds.estimate, truth);
    outcome.plain.add(diagram.sets <= 7 ? inclusion_and_exclusion(sets, wanted) : 0, truth);
  }
  return outcome;
}

// Each item is in each set by chance, more often for the keen fifth of them.
double by_habit(Members region, unsigned sets, double keen, double others) {
  const int in = std::popcount(region);
  const auto chance = [&](double p) { return std::pow(p, in) * std::pow(1 - p, sets - in); };
  return 10'000 * chance(keen) + 40'000 * chance(others);
}

std::function<double(Members)> listed(std::vector<double> sizes) {
  return [sizes = std::move(sizes)](Members region) { return sizes[region]; };
}

TEST(Overlap, BeatsInclusionAndExclusionWithBoundsThatCover) {
  constexpr int kTrials = 300;
  for (const Diagram& diagram : std::vector<Diagram>{
           {"a funnel", 3, false, listed({0, 30'000, 3000, 8000, 2500, 2000, 2000, 2500})},
           {"and not", 3, true, listed({0, 12'000, 12'000, 3500, 12'000, 4000, 4000, 2500})},
           {"nested steps", 4, false,
            listed({0, 35000, 200, 10000, 100, 50, 50, 3000, 200, 100, 0, 200, 0, 0, 0, 1000})},
           {"a week", 7, false, [](Members region) { return by_habit(region, 7, 0.82, 0.25); }}}) {
    const Outcome outcome = try_out(diagram, kTrials);
    EXPECT_LT(outcome.ours.rms(), outcome.plain.rms()) << diagram.name;
    EXPECT_NEAR(outcome.coverage, 0.95, 3 * std::sqrt(0.95 * 0.05 / kTrials)) << diagram.name;
  }
}

// Overlaps that are tiny or empty, or whose sets are unequal.
std::vector<Diagram> hard_diagrams() {
  const auto three = [](double shared) {
    return listed({0, 9000, 9000, 2000, 9000, 2000, 2000, shared});
  };
  return {{"empty", 3, false, three(0)},
          {"tiny", 3, false, three(5)},
          {"small", 3, false, three(100)},
          {"apart but for a few", 2, false, listed({0, 20'000, 20'000, 10})},
          {"a few new", 2, true, listed({0, 10, 500, 20'000})},
          {"a list in a matrix", 2, false, listed({0, 60'000, 150, 150})},
          {"a list in a small matrix", 2, false, listed({0, 2000, 100, 200})},
          {"a list less a matrix", 2, true, listed({0, 40, 9000, 260})},
          {"unequal", 2, false, listed({0, 20'000, 30, 30}), 8},
          {"coarse", 3, false, listed({0, 400, 300, 100, 200, 100, 100, 100}), 5},
          {"registers", 3, false, three(2000), 11, true}};
}

TEST(Overlap, BoundsCoverInHardCases) {
  constexpr int kTrials = 300;
  for (const Diagram& diagram : hard_diagrams()) {
    EXPECT_GT(try_out(diagram, kTrials).coverage, 0.95 - 3 * std::sqrt(0.95 * 0.05 / kTrials))
        << diagram.name;
  }
}

TEST(Overlap, BoundsCoverAtAHighConfidence) {
  constexpr int kTrials = 300;
  double misses = 0;
  for (const Diagram& diagram : hard_diagrams()) {
    misses += kTrials * (1 - try_out(diagram, kTrials, 0.999).coverage);
  }
  const double expected = 0.001 * kTrials * static_cast<double>(hard_diagrams().size());
  EXPECT_LT(misses, expected + 3 * std::sqrt(expected));
}

TEST(Overlap, TakesTenSets) {
  const Outcome outcome = try_out(
      {"ten", 10, false, [](Members region) { return by_habit(region, 10, 0.88, 0.25); }}, 10);
  EXPECT_LT(outcome.ours.rms(), 0.06);
  EXPECT_GT(outcome.coverage, 0.75);
}

TEST(Funnel, NeverRises) {
  for (int64_t start = 0; start < 1'000'000; start += 50'000) {
    // Each step keeps all but a few of the one before, so noise alone could make it rise.
    const std::array steps{of(8, start, start + 9000), of(8, start + 20, start + 20'000),
                           of(10, start - 9000, start + 8990), of(9, start + 30, start + 9100)};
    const auto found = hll::funnel(arena(), steps, 0.95);
    ASSERT_EQ(found[0].estimate, steps[0].estimate().whole());
    for (size_t i = 1; i < found.size(); ++i) {
      const auto [lower, estimate, upper] = found[i];
      ASSERT_TRUE(lower <= estimate && estimate <= upper && estimate <= found[i - 1].estimate);
    }
  }
}

}  // namespace
}  // namespace sketch::test
