// Filters that have no capacity.

#include "checks.h"

namespace sketch::test {
namespace {

template <class T>
class UnlimitedFilter : public testing::Test {
 protected:
  using Parameters = typename T::Parameters;

  static T of(double rate, int64_t first, int64_t end, Item (*item_of)(int64_t) = item) {
    T filter(arena(), Parameters(INFINITY, rate));
    for (int64_t value = first; value < end; ++value) {
      filter.add(item_of(value));
    }
    filter.settle();
    return filter;
  }

  // The filter holds the items from 0 to `count`. It should err as often as they fill its keys.
  static void check_rate(const T& filter, int64_t count, Item (*item_of)(int64_t)) {
    constexpr int64_t kProbes = 200'000;
    double hits = 0;
    for (int64_t probe = 0; probe < kProbes; ++probe) {
      ASSERT_TRUE(filter.contains(item_of(probe * count / kProbes).hash));
      hits += filter.contains(item_of(count + probe).hash) ? 1 : 0;
    }
    const double expected = std::ldexp(kProbes * count, -filter.parameters().fingerprint_bits);
    EXPECT_NEAR(hits, expected, 4 * std::sqrt(expected) + 1) << count;
    EXPECT_LE(hits, kProbes * filter.parameters().target.error_rate) << count;
  }

  static void check_rates(double rate, int64_t count) {
    for (const auto item_of : {item, text_item}) {
      check_rate(of(rate, 0, count, item_of), count, item_of);
      check_rate(united(of(rate, 0, count * 2 / 3, item_of), of(rate, count / 3, count, item_of)),
                 count, item_of);
    }
  }
};

using Filters = testing::Types<Bloom, Cuckoo>;
TYPED_TEST_SUITE(UnlimitedFilter, Filters);

TYPED_TEST(UnlimitedFilter, KeepsItsRateBuiltOrMerged) {
  for (const int64_t count : {10, 1000, 100'000}) {
    this->check_rates(0.25, count);
    this->check_rates(1e-9, count);
  }
  this->check_rates(0.01, 1'000'000);
}

// This takes minutes, and runs with GTEST_ALSO_RUN_DISABLED_TESTS=1.
TYPED_TEST(UnlimitedFilter, DISABLED_KeepsItsRateAtAHundredMillion) {
  this->check_rates(0.01, 10'000'000);
  this->check_rates(0.01, 100'000'000);
}

TYPED_TEST(UnlimitedFilter, FillsItsBytesBeforeItPassesItsRate) {
  for (double rate = 0.25; rate >= 1e-9; rate /= 1.13) {
    const typename TestFixture::Parameters parameters(INFINITY, rate);
    const uint64_t keys = parameters.most_keys();
    const unsigned bucket_bits = width_of(keys - 1);
    const uint64_t bits =
        keys * (parameters.fingerprint_bits - bucket_bits + 1) + (1UL << bucket_bits);
    EXPECT_GE(bits / 8, kMaxSketchBytes) << rate;
    EXPECT_EQ(fault_of([&] { parameters.verify(); }), std::nullopt) << rate;
  }
}

TYPED_TEST(UnlimitedFilter, TakesFewBitsAnItem) {
  EXPECT_LE(8 * stored(this->of(0.01, 0, 1'000'000)).size(), 17'500'000);
  const TypeParam larger = this->of(0.01, 0, 10'000'000);
  EXPECT_LE(8 * stored(larger).size(), 140'000'000);
  this->check_rate(larger, 10'000'000, item);
}

// Gives the most that the stored size grows from one step of 10% in the items to the next.
template <Sketch T>
double largest_step(const typename T::Parameters& parameters) {
  T filter = build<T>(parameters, 0, 10'000);
  double largest = 0;
  size_t bytes = stored(filter).size();
  for (int64_t count = 10'000; count < 1'800'000; count += count / 10) {
    for (int64_t value = count; value < count + count / 10; ++value) {
      add(filter, value);
    }
    const size_t before = std::exchange(bytes, stored(filter).size());
    largest = std::max(largest, static_cast<double>(bytes) / static_cast<double>(before));
  }
  return largest;
}

TYPED_TEST(UnlimitedFilter, SizeFollowsTheItems) {
  using Parameters = typename TestFixture::Parameters;
  EXPECT_LT(largest_step<TypeParam>(Parameters()), 1.11);
  EXPECT_LT(largest_step<TypeParam>(Parameters(1e8)), 1.11);
  // This one changes its form on the way.
  EXPECT_LT(largest_step<TypeParam>(Parameters(3e6)), 2.2);
}

TYPED_TEST(UnlimitedFilter, ResizesToOneThatMergesWithThoseBuiltAtThatCapacity) {
  using Parameters = typename TestFixture::Parameters;
  for (const Parameters& wanted :
       {Parameters(205'000), Parameters(2e7), Parameters(INFINITY, 0.2)}) {
    TypeParam filter = this->of(0.01, 0, 150'000);
    filter.resize(wanted);
    filter = united(reopened(filter), build<TypeParam>(wanted, 100'000, 200'000));
    for (int64_t value = 0; value < 200'000; ++value) {
      ASSERT_TRUE(filter.contains(item(value).hash));
    }
    if constexpr (std::same_as<TypeParam, Bloom>) {
      EXPECT_EQ(stored(filter), stored(build<Bloom>(wanted, 0, 200'000)));
    }
  }
  EXPECT_EQ(fault_of([&] { this->of(0.01, 0, 9).resize(Parameters(1e6, 1e-6)); }),
            Fault::kBadParameter);
}

TEST(UnlimitedCuckoo, LosesNoItemToARemovalAfterAResize) {
  auto filter = build<Cuckoo>(CuckooParameters(), 0, 100'000);
  // At this capacity, a key's hashes span two places about once in six.
  filter.resize(CuckooParameters(2e7));
  for (int64_t value = 0; value < 100'000; value += 2) {
    ASSERT_TRUE(filter.remove(item(value)));
  }
  filter.settle();
  for (int64_t value = 1; value < 100'000; value += 2) {
    ASSERT_TRUE(filter.contains(item(value).hash));
  }
}

}  // namespace
}  // namespace sketch::test
