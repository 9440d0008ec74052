// The promises of topk and cms, against exact counts.

#include <map>
#include <numeric>

#include "checks.h"
#include "core/items/number.h"

namespace sketch::test {
namespace {

using Stream = std::vector<int64_t>;
using Truth = std::map<int64_t, int64_t>;

constexpr int64_t kShards = 20;

Stream zipf(double exponent, int64_t keys, int64_t length) {
  std::vector<double> cumulative(keys);
  for (int64_t rank = 0; rank < keys; ++rank) {
    cumulative[rank] = std::pow(rank + 1, -exponent);
  }
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  Random random(1);
  Stream stream(length);
  for (int64_t& value : stream) {
    const double point = random.uniform() * cumulative.back();
    value = std::lower_bound(cumulative.begin(), cumulative.end(), point) - cumulative.begin();
  }
  return stream;
}

Stream stream_named(const std::string& name) {
  constexpr int64_t kKeys = 20'000;
  constexpr int64_t kLength = 100'000;
  const std::map<std::string, double> exponents = {
      {"Zipf08", 0.8}, {"Zipf12", 1.2}, {"Uniform", 0}};
  Stream stream = zipf(exponents.contains(name) ? exponents.at(name) : 1, kKeys, kLength);
  if (name == "Sorted") {
    std::sort(stream.begin(), stream.end());
  }
  // Each shard has favourites of its own.
  for (int64_t i = 0; name == "ShardSkewed" && i < kLength; ++i) {
    stream[i] = (stream[i] + 37 * (i * kShards / kLength)) % kKeys;
  }
  return stream;
}

Truth truth_of(const Stream& stream) {
  Truth truth;
  for (const int64_t value : stream) {
    ++truth[value];
  }
  return truth;
}

template <Sketch T>
T sharded(const typename T::Parameters& parameters, const Stream& stream, int64_t shards,
          Random& random) {
  std::vector<T> parts(shards, T(arena(), parameters));
  for (size_t i = 0; i < stream.size(); ++i) {
    add(parts[i * shards / stream.size()], stream[i]);
  }
  return merged_at_random(parts, random);
}

int64_t value_of(Bytes label) { return as_bigint(text_of(label)).value(); }

void check_guarantees(const Topk& sketch, const Truth& truth) {
  for (const int64_t n : {1, 5, 10, 50}) {
    for (const Topk::Ranked& ranked : sketch.top(arena(), n)) {
      const int64_t count = truth.at(value_of(ranked.label));
      const auto as_often = [&](const auto& other) { return other.second >= count; };
      EXPECT_TRUE(!ranked.guaranteed || std::count_if(truth.begin(), truth.end(), as_often) <= n);
    }
  }
}

class Streams : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Frequencies, Streams,
                         testing::Values("Zipf08", "Zipf10", "Zipf12", "Uniform", "Sorted",
                                         "ShardSkewed"),
                         [](const auto& info) { return info.param; });

TEST_P(Streams, TopkBoundsHoldUnderRandomMergeTrees) {
  const Stream stream = stream_named(GetParam());
  const Truth truth = truth_of(stream);
  Random random(2);
  for (const int64_t capacity : {10, 100, 1000}) {
    for (const int64_t shards : {int64_t{1}, kShards, kShards}) {
      const auto sketch = sharded<Topk>(TopkParameters(10, capacity), stream, shards, random);
      ASSERT_EQ(sketch.total(), stream.size());
      for (const auto& [value, count] : truth) {
        const CountBounds bounds = sketch.bounds(item(value).hash);
        ASSERT_TRUE(bounds.lower <= count && count <= bounds.upper) << value;
        ASSERT_LE(bounds.upper - bounds.lower, sketch.total() / capacity) << value;
      }
      check_guarantees(sketch, truth);
    }
  }
}

TEST_P(Streams, CmsKeepsItsEpsilonAndDelta) {
  const Stream stream = stream_named(GetParam());
  const Truth truth = truth_of(stream);
  Random random(3);
  for (const auto& [epsilon, delta] : {std::pair(0.001, 0.01), {0.01, 0.1}, {0.0014, 0.4}}) {
    const auto sketch = sharded<Cms>(CmsParameters(epsilon, delta), stream, kShards, random);
    double too_high = 0;
    double outside_bounds = 0;
    double raw_error = 0;
    double corrected_error = 0;
    for (const auto& [value, count] : truth) {
      const CountBounds bounds = sketch.bounds(item(value).hash);
      ASSERT_GE(bounds.upper, count);
      too_high += bounds.upper - count > epsilon * stream.size() ? 1 : 0;
      outside_bounds += bounds.lower > count ? 1 : 0;
      raw_error += bounds.upper - count;
      corrected_error += std::abs(bounds.estimate - count);
    }
    EXPECT_LE(too_high, delta * truth.size());
    EXPECT_LE(outside_bounds, delta * truth.size());
    // Noise of under one count an item is too little to take off.
    EXPECT_LT(corrected_error, std::max<double>(raw_error, truth.size()));
  }
}

TEST_P(Streams, CmsEstimatesTheSizeOfASelfJoin) {
  const Stream stream = stream_named(GetParam());
  double exact = 0;
  for (const auto& [value, count] : truth_of(stream)) {
    exact += count * count;
  }
  Random random(4);
  const auto sketch = sharded<Cms>(CmsParameters(), stream, 1, random);
  const auto finer = sharded<Cms>(CmsParameters(0.0001), stream, 1, random);
  EXPECT_NEAR(sketch.inner_product(arena(), finer) / exact, 1, 4 * std::sqrt(2.0 / 4096));
}

TEST(Cms, OvercountsAMillionEventsByAtMostAHundred) {
  const Stream stream = zipf(1, 200'000, 1'000'000);
  Random random(5);
  const auto sketch = sharded<Cms>(CmsParameters(0.0001, 0.01), stream, 1, random);
  const Truth truth = truth_of(stream);
  const auto is_close = [&](const auto& each) {
    return sketch.frequency(item(each.first).hash) <= each.second + 100;
  };
  EXPECT_GE(std::count_if(truth.begin(), truth.end(), is_close), 0.99 * truth.size());
}

TEST(Cms, CandidatesFindTheTopAfterMerges) {
  Random random(6);
  const auto sketch =
      sharded<Cms>(CmsParameters(0.001, 0.01, 5), stream_named("Zipf12"), kShards, random);
  const Vector<Cms::Ranked> top = sketch.top(arena(), 5);
  ASSERT_EQ(top.size(), 5);
  for (int64_t rank = 0; rank < 5; ++rank) {
    EXPECT_EQ(value_of(top[rank].label.value()), rank);
  }
}

TEST(Cms, CollisionsAreNotListedAsUnnamedItems) {
  Random random(8);
  for (const double exponent : {0.0, 0.5, 1.0}) {
    for (int64_t length = 700; length < 200'000; length = length * 3 / 2) {
      const Stream stream = zipf(exponent, 100'000, length);
      const auto sketch = sharded<Cms>(CmsParameters(0.001, 0.01, 5), stream, 1, random);
      for (const Cms::Ranked& each : sketch.top(arena(), 50)) {
        ASSERT_TRUE(each.label) << exponent << " " << length;
      }
    }
  }
}

// Three candidates of 10,000 each, merged with items that are no candidates: `heavy` of them with
// this weight, and `light` of them with 1.
Cms with_unnamed(int64_t heavy, uint64_t weight, int64_t light) {
  Cms named(arena(), CmsParameters(0.001, 0.01, 3));
  Cms others(arena(), CmsParameters());
  for (int64_t value = 0; value < 3; ++value) {
    add(named, value, 10'000);
  }
  for (int64_t value = 0; value < heavy + light; ++value) {
    add(others, 100 + value, value < heavy ? weight : 1);
  }
  named.settle();
  others.settle();
  return reopened(united(named, others));
}

TEST(Cms, AListLongerThanKPassesOverNoUnnamedItem) {
  const Cms sketch = with_unnamed(8, 100'000, 0);
  const Vector<Cms::Ranked> top = sketch.top(arena(), 10);
  ASSERT_EQ(top.size(), 10);
  for (size_t rank = 0; rank < top.size(); ++rank) {
    EXPECT_EQ(top[rank].frequency, rank < 8 ? 100'000 : 10'000) << rank;
  }
}

TEST(Cms, ManyUnnamedItemsAreNotTakenForNoise) {
  for (const int64_t heavy : {1, 16, 20, 100, 300}) {
    const Cms sketch = with_unnamed(heavy, 19'000, 1000);
    ASSERT_FALSE(sketch.is_small());
    EXPECT_FALSE(sketch.top(arena(), 3).front().label) << heavy;
  }
}

TEST(Cms, DifferentSizesMergeWithTheBytesOfADirectBuild) {
  for (const int64_t size : {4, 100, 5000}) {
    const auto wide = build<Cms>(CmsParameters(0.001, 0.1), 0, size / 2);
    const auto deep = build<Cms>(CmsParameters(0.02, 0.001), size / 2, size);
    const std::string direct = stored(build<Cms>(CmsParameters(0.02, 0.1), 0, size));
    EXPECT_EQ(stored(united(wide, deep)), direct);
    EXPECT_EQ(stored(united(deep, wide)), direct);
  }
}

TEST(Cms, SubtractingUndoesAUnion) {
  for (const int64_t size : {10, 5000}) {
    const auto kept = build<Cms>(CmsParameters(), 0, size);
    const auto expired = build<Cms>(CmsParameters(), size / 2, 2 * size);
    Cms window = united(kept, expired);
    window.subtract(expired);
    EXPECT_EQ(stored(window), stored(kept));
    const auto stranger = build<Cms>(CmsParameters(), -5, 0);
    EXPECT_EQ(fault_of([&] { window.subtract(stranger); }), Fault::kBadParameter);
  }
}

template <class T>
class Weighted : public testing::Test {};

using WeightedSketches = testing::Types<Cms, Topk>;
TYPED_TEST_SUITE(Weighted, WeightedSketches);

TYPED_TEST(Weighted, DecayedBoundsHoldAgainstExactDecay) {
  const Stream stream = zipf(1, 3000, 40'000);
  TypeParam sketch(arena(), typename TypeParam::Parameters());
  std::map<int64_t, double> truth;
  for (size_t i = 0; i < stream.size(); ++i) {
    add(sketch, stream[i], 1 + i % 3);
    truth[stream[i]] += 1 + i % 3;
    if (i % 500 == 499) {
      sketch.scale(0.9);
      sketch = reopened(sketch);
      std::for_each(truth.begin(), truth.end(), [](auto& each) { each.second *= 0.9; });
    }
  }
  for (const auto& [value, count] : truth) {
    const CountBounds bounds = sketch.bounds(item(value).hash);
    ASSERT_TRUE(bounds.lower <= count + 0.51 && count - 0.51 <= bounds.upper) << value;
  }
}

// A half-life of a week in steps of a second, for three weeks, with a batch merged in now and then.
TYPED_TEST(Weighted, SlowDecayDoesNotStick) {
  const double factor = std::pow(0.5, 1 / 604'800.0);
  TypeParam sketch(arena(), typename TypeParam::Parameters());
  add(sketch, 1, 6);
  add(sketch, 2, 6000);
  for (int step = 0; step < 1'814'400; ++step) {
    sketch.scale(factor);
    if (step % 1000 == 0) {
      sketch = united(reopened(sketch), build<TypeParam>(sketch.parameters(), 3, 4));
    }
  }
  EXPECT_EQ(sketch.bounds(item(1).hash).upper, 1);
  EXPECT_EQ(sketch.bounds(item(2).hash).upper, 750);
}

TEST(Topk, RoundingNeverBreaksATieIntoAGuarantee) {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    Topk sum(arena(), TopkParameters());
    // Item 1 gets each share from one part, and item 2 gets it from `parts` equal ones.
    for (int share = 0; share < 2; ++share) {
      const double factor = std::pow(10, -4 * random.uniform());
      const int64_t parts = 1 + random.below(300);
      Topk one(arena(), TopkParameters());
      add(one, 1, parts);
      one.scale(factor);
      Topk other = build<Topk>(TopkParameters(), 2, 3);
      other.scale(factor);
      unite(sum, one);
      for (int64_t part = 0; part < parts; ++part) {
        unite(sum, other);
      }
    }
    ASSERT_FALSE(reopened(sum).top(arena(), 1).at(0).guaranteed) << trial;
  }
}

TYPED_TEST(Weighted, DecayEndsInAnEmptySketch) {
  auto sketch = build<TypeParam>(typename TypeParam::Parameters(), 0, 3);
  for (int tick = 0; tick < 3000; ++tick) {
    sketch.scale(0.99);
  }
  EXPECT_TRUE(sketch.empty());
}

TYPED_TEST(Weighted, AScaledSketchStillCountsToTheLimitOfABigint) {
  TypeParam sketch(arena(), typename TypeParam::Parameters());
  add(sketch, 1, 10);
  sketch.scale(0.5);
  add(sketch, 1, Total::kMaxUnits - 5);
  EXPECT_EQ(reopened(sketch).bounds(item(1).hash).upper, Total::kMaxUnits);
  EXPECT_EQ(fault_of([&] { add(sketch, 2, 1); }), Fault::kOverflow);
  EXPECT_EQ(fault_of([&] { united(sketch, sketch); }), Fault::kOverflow);
}

TEST(Topk, DoesNotCountAnItemWhoseLabelIsRefused) {
  const Topk before = build<Topk>(TopkParameters(), 0, 5);
  Topk sketch = before;
  const auto too_long = []() -> Label { throw Error(Fault::kTooLarge, "too long"); };
  EXPECT_EQ(fault_of([&] { sketch.add(item(5), 1, too_long); }), Fault::kTooLarge);
  EXPECT_EQ(stored(sketch), stored(before));
}

}  // namespace
}  // namespace sketch::test
