#include <cfloat>
#include <functional>

#include "checks.h"
#include "core/quantiles/distance.h"
#include "core/quantiles/mean.h"
#include "exercise.h"
#include "ranks.h"

namespace sketch::test {
namespace {

using quantiles::Distribution;
using quantiles::key_of;

struct Shape {
  const char* name;
  std::function<double(Random&)> draw;
  // The most relative error at 1,024 buckets.
  double error;
};

double any_double(Random& random) {
  constexpr std::array<double, 9> kEdges = {-INFINITY,    -DBL_MAX, -DBL_TRUE_MIN, -0.0, 0,
                                            DBL_TRUE_MIN, DBL_MAX,  INFINITY,      NAN};
  return random.below(9) == 0 ? kEdges[random.below(9)] : std::bit_cast<double>(random.next());
}

std::vector<Shape> shapes() {
  return {
      {"uniform", [](Random& r) { return 1 + 99 * r.uniform(); }, 0.005},
      {"two humps", [](Random& r) { return (r.below(3) == 0 ? -900 : 5) * (1 + r.uniform()); },
       0.001},
      {"a heavy tail", [](Random& r) { return 1 / (1 - r.uniform()); }, 0.01},
      {"constant", [](Random& /*r*/) { return 0.1; }, 0},
      {"whole", [](Random& r) { return std::floor(std::pow(1e5, r.uniform())) - 1; }, 0.01},
      {"epoch times", [](Random& r) { return 1.7e9 + 60 * r.uniform(); }, 1e-10},
      {"with outliers",
       [](Random& r) { return r.below(2000) == 0 ? any_double(r) : 10 + r.uniform(); }, 1e-4},
      {"any bits", any_double, 0.016},
      {"cents", [](Random& r) { return std::round(std::pow(1e6, r.uniform())) / 100 - 3; }, 0.016},
      {"whole, of both signs", [](Random& r) { return r.below(3000) * r.below(3) - 1500.0; }, 0.01},
      {"reals", [](Random& r) -> double { return static_cast<float>(r.below(9999)) / 100; }, 0.01},
      {"a few tiny values",
       [](Random& r) { return r.below(9) == 0 ? std::exp(-700 * r.uniform()) : 100 + r.uniform(); },
       0.016}};
}

// The values are in order.
void check_answers(const Quantiles& sketch, const std::vector<double>& values, double error) {
  const Distribution found(arena(), sketch);
  const bool are_whole =
      std::all_of(values.begin(), values.end(), [](double v) { return v == std::trunc(v); });
  for (int step = 0; step <= 200; ++step) {
    const double fraction = step / 200.0;
    const auto place =
        static_cast<size_t>(std::ceil(fraction * static_cast<double>(values.size())));
    const double exact = values[std::max<size_t>(place, 1) - 1];
    const auto [lower, estimate, upper] = found.at(fraction);
    ASSERT_TRUE(key_of(lower) <= key_of(exact) && key_of(exact) <= key_of(upper)) << fraction;
    const auto rank = found.rank(exact);
    ASSERT_TRUE(rank.lower <= rank_in(values, exact) && rank_in(values, exact) <= rank.upper);
    ASSERT_TRUE(!are_whole || estimate == std::trunc(estimate));
    if (sketch.is_small() || step % 200 == 0 || !std::isfinite(exact)) {
      ASSERT_EQ(key_of(estimate), key_of(exact)) << fraction;
    } else if (std::isfinite(error)) {
      ASSERT_NEAR(estimate, exact, error * std::max(std::abs(exact), DBL_MIN)) << fraction;
      ASSERT_GE(found.rank(upper).lower, fraction);
    }
  }
}

// The values are in order, and each of 100 equal parts has a whole number of them.
void check_means(const Quantiles& sketch, const std::vector<double>& values) {
  const Distribution found(arena(), sketch);
  for (const auto& [from, to] : {std::pair(0, 100), {7, 57}, {0, 1}, {99, 100}, {28, 29}}) {
    const auto part =
        std::span(values).subspan(values.size() / 100 * from, values.size() / 100 * (to - from));
    long double sum = 0;
    long double magnitudes = 0;
    for (const double value : part) {
      sum += value;
      magnitudes += std::abs(value);
    }
    const auto exact = static_cast<double>(sum / part.size());
    const double mean = quantiles::mean(found, {from / 100.0, to / 100.0});
    if (std::isfinite(exact)) {
      const double scale = std::max(static_cast<double>(magnitudes / part.size()), DBL_MIN);
      ASSERT_NEAR(mean, exact, (sketch.relative_error() + 1e-15) * scale) << from;
    } else {
      ASSERT_EQ(key_of(mean), key_of(exact)) << from;
    }
  }
}

TEST(Quantiles, BoundsHoldAndBytesAgreeAfterAnyMerges) {
  Random random(1);
  for (const Shape& shape : shapes()) {
    for (const auto& [buckets, count] :
         {std::pair(1024, 1000), {1024, 30'000}, {2, 300}, {37, 3000}}) {
      SCOPED_TRACE(std::string(shape.name) + " in " + std::to_string(buckets));
      const Quantiles empty(arena(), QuantilesParameters(buckets));
      std::vector<Quantiles> parts(7, empty);
      std::vector<double> values;
      for (int i = 0; i < count; ++i) {
        parts[random.below(7)].add_value(values.emplace_back(shape.draw(random)), 1);
      }
      std::sort(values.begin(), values.end(), is_before);
      Quantiles in_order = empty;
      for (const double value : values) {
        in_order.add_value(value, 1);
      }
      const Quantiles merged = merged_at_random(parts, random);
      ASSERT_EQ(stored(merged), stored(in_order));
      std::optional<Quantiles> streamed;
      Quantiles repeated = empty;
      for (int i = 0; i < 30; ++i) {
        unite_stored(arena(), streamed, bytes_of(stored(parts[i % 7])), arena());
        repeated = united(repeated, reopened(parts[i % 7]));
      }
      ASSERT_EQ(stored(streamed), stored(repeated));
      ASSERT_TRUE(merged.is_small() || count > buckets);
      ASSERT_TRUE(buckets == 1024 ? merged.relative_error() < 0.02
                                  : std::ssize(merged.buckets()) <= buckets);
      ASSERT_TRUE(exercise<Quantiles>(bytes_of(stored(merged))));
      check_answers(merged, values, buckets == 1024 ? shape.error : INFINITY);
      check_means(merged, values);
    }
  }
}

struct Drawn {
  Drawn(Random& random, const Shape& shape, int count, int buckets)
      : sketch(arena(), QuantilesParameters(buckets)) {
    for (int i = 0; i < count; ++i) {
      sketch.add_value(values.emplace_back(shape.draw(random)), 1);
    }
    sketch.settle();
    std::sort(values.begin(), values.end(), is_before);
  }

  Quantiles sketch;
  std::vector<double> values;
};

TEST(Quantiles, TheBoundsOfADistanceHoldBetweenAnyShapesAndSizes) {
  Random random(2);
  const auto draw = [&](const Shape& shape) {
    return Drawn(random, shape, std::array{1, 300, 3000, 3000}[random.below(4)],
                 std::array{2, 37, 1024, 1024}[random.below(4)]);
  };
  for (const Shape& shape : shapes()) {
    for (int turn = 0; turn < 30; ++turn) {
      SCOPED_TRACE(std::string(shape.name) + ", turn " + std::to_string(turn));
      const Drawn a = draw(shape);
      const Drawn b = draw(turn < std::ssize(shapes()) ? shapes()[turn] : shape);
      const double exact = distance_between(a.values, b.values);
      const auto [lower, estimate, upper] =
          quantiles::distance({arena(), a.sketch}, {arena(), b.sketch});
      ASSERT_TRUE(lower <= exact + 1e-15 && exact - 1e-15 <= upper);
      ASSERT_TRUE(lower <= estimate && estimate <= upper);
      ASSERT_TRUE(lower == upper || !a.sketch.is_small() || !b.sketch.is_small());
      if (a.sketch.parameters().buckets == 1024 && b.sketch.parameters().buckets == 1024) {
        ASSERT_NEAR(estimate, exact, 0.01);
      }
    }
  }
}

TEST(Quantiles, DifferentSizesMergeWithTheBytesOfADirectBuild) {
  for (const int64_t count : {10, 150, 9000}) {
    const auto coarse = build<Quantiles>(QuantilesParameters(100), 0, count / 3);
    const auto fine = build<Quantiles>(QuantilesParameters(1100), count / 3, count);
    const std::string direct = stored(build<Quantiles>(QuantilesParameters(100), 0, count));
    EXPECT_EQ(stored(united(coarse, fine)), direct);
    EXPECT_EQ(stored(united(fine, coarse)), direct);
  }
}

}  // namespace
}  // namespace sketch::test
