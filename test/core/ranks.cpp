// The ranks and percentiles of a default quantiles sketch, on smooth data and on repeated values.

#include "ranks.h"

#include <functional>
#include <numbers>

#include "checks.h"
#include "core/quantiles/distance.h"

namespace sketch::test {
namespace {

using quantiles::Distribution;
using Draw = std::function<double(Random&)>;

constexpr int kSeeds = 6;

double exponential(Random& r) { return -std::log1p(-r.uniform()); }

double normal(Random& r) {
  const double length = std::sqrt(2 * exponential(r));
  return length * std::cos(2 * std::numbers::pi * r.uniform());
}

// The seed chooses each shape's place and scale.
std::vector<Draw> smooth_shapes(Random& seed) {
  const double a = std::pow(1000, seed.uniform());
  const double b = 0.2 + 2.5 * seed.uniform();
  const auto latency = [=](Random& r) { return a * std::exp(b * normal(r)); };
  return {
      latency,
      [=](Random& r) { return std::ceil(100 * latency(r)); },
      [=](Random& r) { return std::round(100 * latency(r)) / 100; },
      [=](Random& r) { return a * r.uniform(); },
      [=](Random& r) { return 1.7e9 + 1e4 * a * r.uniform(); },
      [=](Random& r) { return a + b * exponential(r); },
      [=](Random& r) { return a + 30 * b * normal(r); },
      [=](Random& r) { return std::round(a + 400 * b * normal(r)); },
      [=](Random& r) { return a * std::exp(exponential(r) / (0.5 + b)); },
      [=](Random& r) { return -a * std::exp(exponential(r) / (0.5 + b)); },
      [=](Random& r) { return a * normal(r) / normal(r); },
      [=](Random& r) { return std::pow(r.uniform(), 3 * b); },
      [=](Random& r) { return (r.below(3) == 0 ? 50 : 1) * a * std::exp(b / 9 * normal(r)); },
      [=](Random& r) { return r.below(5) == 0 ? latency(r) : a * (1 + 0.08 * normal(r)); },
      [=](Random& r) {
        return std::round(r.below(5) == 0 ? 100 * latency(r) : 300 * b * (1 + 0.04 * normal(r))) /
               100;
      },
  };
}

// The sketch as format version 1 holds it, which is the later form less its end. There is none if
// it uses more buckets than it was given.
std::optional<Quantiles> in_first_version(const Quantiles& sketch) {
  std::string value = stored(sketch);
  value[1] = kFirstVersion;
  Reader reader(bytes_of(value));
  const Quantiles::View view(read_header<Quantiles>(reader).value(), reader);
  value.resize(value.size() - reader.remaining());
  return sketch.buckets().size() <= sketch.parameters().buckets
             ? std::optional(opened<Quantiles>(value))
             : std::nullopt;
}

struct Drawn {
  Drawn(Random& random, int rows, const Draw& draw, int old_parts = 0) : values(rows) {
    std::vector<Quantiles> parts(3, Quantiles(arena(), QuantilesParameters()));
    for (double& value : values) {
      parts[random.below(3)].add_value(value = draw(random), 1);
    }
    for (int i = 0; i < old_parts; ++i) {
      parts[i] = in_first_version(reopened(parts[i])).value_or(parts[i]);
    }
    std::sort(values.begin(), values.end());
    found.emplace(arena(), merged_at_random(parts, random));
  }

  // Checks the ranks at and beside many of the values, and returns how many were not given.
  int check_ranks() const {
    int missing = 0;
    for (size_t i = 0; i < values.size(); i += values.size() / 300) {
      for (const double factor : {0.997, 1 - 1e-12, 1.0, 1.003}) {
        const double value = values[i] * factor;
        const double exact = rank_in(values, value);
        const CautiousBounds rank = found->rank(value);
        EXPECT_TRUE(rank.lower <= exact && exact <= rank.upper) << value;
        EXPECT_NEAR(rank.estimate.value_or(exact), exact, 0.01) << value;
        missing += rank.estimate ? 0 : 1;
      }
    }
    return missing;
  }

  std::vector<double> values;
  std::optional<Distribution> found;
};

// Calls check(random, rows, smooth shape).
template <class Check>
void for_many_shapes(Check check) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Random random(seed);
    int number = 0;
    for (const Draw& shape : smooth_shapes(random)) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", shape " + std::to_string(number++));
      check(random, std::array{1500, 6000, 30'000}[seed % 3], shape);
    }
  }
}

Draw with_share(double share, const Draw& added, const Draw& rest) {
  return [=](Random& r) { return r.uniform() < share ? added(r) : rest(r); };
}

// Version 1 doesn't know where in a bucket the values of rounded data lie.
bool has_repeats(Random& random, const Draw& shape) {
  const std::vector<double> values = Drawn(random, 1000, shape).values;
  return std::adjacent_find(values.begin(), values.end()) != values.end();
}

TEST(Ranks, SmoothDataAlwaysHasThem) {
  for_many_shapes([](Random& random, int rows, const Draw& shape) {
    EXPECT_EQ(Drawn(random, rows, shape).check_ranks(), 0);
    if (!has_repeats(random, shape)) {
      EXPECT_EQ(Drawn(random, rows, shape, 1 + static_cast<int>(random.below(3))).check_ranks(), 0);
    }
  });
}

TEST(Ranks, TheyAreRightOrMissingBesideAnySpikes) {
  int missing = 0;
  for_many_shapes([&](Random& random, int rows, Draw shape) {
    const Draw smooth = shape;
    const int old_parts = has_repeats(random, smooth) ? 0 : static_cast<int>(random.below(4));
    for (int64_t spikes = 1 + random.below(4); spikes > 0; --spikes) {
      const double middle = smooth(random);
      const double width = random.below(2) == 0 ? 0 : std::pow(1e-4, random.uniform()) / 10;
      const auto spike = [=](Random& r) { return middle * (1 + width * normal(r)); };
      shape = with_share(std::pow(0.003, random.uniform()), spike, shape);
    }
    missing += Drawn(random, rows, shape, old_parts).check_ranks();
  });
  EXPECT_GT(missing, 100);
}

void check_is_known(const Drawn& drawn, double value) {
  SCOPED_TRACE(value);
  const double before = std::nextafter(value, -INFINITY);
  const double first = rank_in(drawn.values, before);
  const double last = rank_in(drawn.values, value);
  EXPECT_NEAR(drawn.found->rank(before).estimate.value_or(-1), first, 0.005);
  EXPECT_NEAR(drawn.found->rank(value).estimate.value_or(-1), last, 0.005);
  for (const double fraction : {first + 1e-9, (first + last) / 2, last - 1e-9}) {
    EXPECT_EQ(drawn.found->at(fraction).estimate, value);
  }
}

TEST(Ranks, ARepeatedExtremeIsKnown) {
  for_many_shapes([](Random& random, int rows, const Draw& shape) {
    const std::vector<double> plain = Drawn(random, 300, shape).values;
    const Drawn drawn(random, rows,
                      [&](Random& r) { return std::clamp(shape(r), plain[30], plain[290]); });
    check_is_known(drawn, plain[30]);
    check_is_known(drawn, plain[290]);
  });
}

TEST(Ranks, ARepeatedRoundNumberIsKnown) {
  Random random(1);
  const auto wide = [](Random& r) { return (r.below(9) == 0 ? -1 : 1) * std::exp(5 * normal(r)); };
  for (const double value :
       {0.001, 0.25, double{0.3F}, 1.0, 9.99, -40.0, 1250.0, 4096.0, 30000.0, 86400.0, 1048576.0}) {
    check_is_known(Drawn(random, 9000,
                         with_share(
                             0.05, [=](Random&) { return value; }, wide)),
                   value);
  }
  const auto whole = [](Random& r) { return static_cast<double>(r.below(50'000)); };
  for (const double value : {7.0, 250.0, 999.0, 1000.0, 1024.0, 1440.0, 30000.0, 43200.0}) {
    check_is_known(Drawn(random, 50'000,
                         with_share(
                             0.2, [=](Random&) { return value; }, whole)),
                   value);
  }
}

TEST(Ranks, ASmallSpikeAloneInATailHasNone) {
  Random random(1);
  const Drawn drawn(random, 20'000, [](Random& r) {
    return r.below(500) == 0 ? 29'876.5 : r.below(4000) == 0 ? 1e5 : 2000 * r.uniform();
  });
  EXPECT_FALSE(drawn.found->rank(29'876).estimate);
  EXPECT_EQ(drawn.found->rank(25'000).estimate, rank_in(drawn.values, 25'000));
}

TEST(Ranks, ASpikeThatOnlyOneSketchKnowsIsNoDistance) {
  Random random(1);
  const auto shape = [](Random& r) { return r.below(3) == 0 ? 1234.5 : std::exp(5 * normal(r)); };
  const Drawn exact(random, 1400, shape);
  const Drawn dense(random, 20'000, shape);
  const auto [lower, estimate, upper] = quantiles::distance(*exact.found, *dense.found);
  EXPECT_NEAR(estimate, distance_between(exact.values, dense.values), 0.01);
  EXPECT_GT(upper - lower, 0.25);
}

TEST(RoundNumbers, EveryShortDecimalIsOneAndGivesItsValueBack) {
  const auto check = [](double value) {
    const std::optional<uint32_t> code = quantiles::round_code_of(value, 3);
    ASSERT_TRUE(quantiles::may_be_round(value) && code) << value;
    ASSERT_EQ(quantiles::round_number_with(*code), value);
  };
  for (int exponent = -19; exponent <= 19; ++exponent) {
    for (int digits = 100; digits < 1000; ++digits) {
      const std::string text = std::to_string(digits) + "e" + std::to_string(exponent);
      check(std::stod(text));
      check(-std::stof(text));
      ASSERT_FALSE(quantiles::round_code_of(std::stod(text) * (1 + 1e-9), 3));
    }
  }
  for (int octave = quantiles::kLowestOctave; octave <= quantiles::kHighestOctave; ++octave) {
    check(std::ldexp(1, octave));
  }
}

}  // namespace
}  // namespace sketch::test
