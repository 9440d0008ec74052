// The promises of bloom and cuckoo filters.

#include <map>

#include "checks.h"

namespace sketch::test {
namespace {

template <class T>
class Filter : public testing::Test {
 protected:
  using Parameters = typename T::Parameters;
};

using Filters = testing::Types<Bloom, Cuckoo>;
TYPED_TEST_SUITE(Filter, Filters);

// Over several filters where they are small, so that no lucky one decides.
template <Sketch T>
void check_rate(int64_t capacity, double rate, Item (*item_of)(int64_t)) {
  SCOPED_TRACE(std::to_string(capacity) + " at " + std::to_string(rate));
  const int64_t filters = std::clamp<int64_t>(20'000 / capacity, 1, 50);
  const int64_t probes =
      std::clamp<int64_t>(std::llround(1000 / rate), 50'000, 5'000'000) / filters;
  double hits = 0;
  int64_t next = 0;
  for (int64_t each = 0; each < filters; ++each) {
    T filter(arena(), typename T::Parameters(capacity, rate));
    for (const int64_t end = next + capacity; next < end; ++next) {
      filter.add(item_of(next));
    }
    filter.settle();
    for (const int64_t end = next + probes; next < end; ++next) {
      hits += filter.contains(item_of(next).hash) ? 1 : 0;
    }
  }
  const double promised = rate * static_cast<double>(filters * probes);
  EXPECT_LE(hits, promised + 4 * std::sqrt(promised));
}

TYPED_TEST(Filter, KeepsItsRateAtCapacity) {
  for (const int64_t capacity : {10, 100, 1000, 10'000, 300'000}) {
    for (const double rate : {0.25, 0.1, 0.01, 1e-3, 1e-4, 1e-6}) {
      check_rate<TypeParam>(capacity, rate, item);
    }
    check_rate<TypeParam>(capacity, 0.01, text_item);
  }
}

TYPED_TEST(Filter, KeepsItsRateAtTenMillion) {
  check_rate<TypeParam>(10'000'000, 0.25, text_item);
  check_rate<TypeParam>(10'000'000, 1e-6, item);
}

TYPED_TEST(Filter, NeverFailsUpToCapacity) {
  int64_t first = 0;
  for (int64_t capacity = 1; capacity < 3000; capacity += 1 + capacity / 16) {
    for (const double rate : {0.25, 0.2, 0.05, 0.01, 1e-5, 1e-9}) {
      for (int trial = 0; trial < 4; ++trial, first += capacity) {
        const auto half = build<TypeParam>(typename TestFixture::Parameters(capacity, rate), first,
                                           first + capacity / 2);
        const auto whole = build<TypeParam>(half.parameters(), first, first + capacity);
        const std::string value = stored(united(half, reopened(whole)));
        const auto view = open_view<TypeParam>(bytes_of(value));
        for (int64_t member = first; member < first + capacity; ++member) {
          ASSERT_TRUE(view->contains(item(member).hash)) << capacity << " at " << rate;
        }
      }
    }
  }
}

TYPED_TEST(Filter, RefusesBeforeItErrsAtTwiceItsRateAndKeepsEveryItem) {
  constexpr double kRate = 0.02;
  constexpr int64_t kProbes = 200'000;
  for (const int64_t capacity : {10, 300, 2000}) {
    TypeParam filter(arena(), typename TestFixture::Parameters(capacity, kRate));
    int64_t held = 0;
    std::optional<Fault> fault;
    while (!(fault = fault_of([&] {
               filter = united(filter, build<TypeParam>(filter.parameters(), held, held + 1));
             }))) {
      ++held;
    }
    EXPECT_EQ(fault, Fault::kTooLarge);
    EXPECT_GE(held, capacity);
    int64_t hits = 0;
    for (int64_t value = 0; value < held + kProbes; ++value) {
      hits += filter.contains(item(value).hash) ? 1 : 0;
      ASSERT_TRUE(value >= held || hits == value + 1);
    }
    EXPECT_LT(hits - held, 2 * kRate * kProbes + 4 * std::sqrt(2 * kRate * kProbes));
  }
}

TYPED_TEST(Filter, DifferentParametersDoNotMerge) {
  using Parameters = typename TestFixture::Parameters;
  const auto filter = build<TypeParam>(Parameters(1000), 0, 5);
  for (const Parameters& other : {Parameters(1001), Parameters(1000, 0.02)}) {
    EXPECT_EQ(fault_of([&] { united(filter, build<TypeParam>(other, 0, 5)); }),
              Fault::kBadParameter);
  }
}

constexpr int64_t kItems = 800;

// A filter, and exactly what it should hold.
template <Sketch T>
struct Modelled {
  T filter;
  std::map<int64_t, uint64_t> copies;
};

void reduce_at_random(Modelled<Bloom>& model, const Modelled<Bloom>& other, Random& /*random*/) {
  model.filter.intersect(other.filter);
  std::erase_if(model.copies, [&](auto& each) { return !other.copies.contains(each.first); });
}

void reduce_at_random(Modelled<Cuckoo>& model, const Modelled<Cuckoo>& /*other*/, Random& random) {
  const double share = random.uniform();
  for (auto& [value, copies] : model.copies) {
    for (int step = 0; step < 300 && copies > 0 && random.uniform() < share; ++step, --copies) {
      model.filter.remove(item(value));
    }
  }
  std::erase_if(model.copies, [](auto& each) { return each.second == 0; });
}

template <Sketch T>
void change_at_random(Modelled<T>& model, const Modelled<T>& other, Random& random) {
  const int64_t choice = random.below(5);
  if (choice == 0) {
    reduce_at_random(model, other, random);
  } else if (choice == 1) {
    unite(model.filter, other.filter);
    for (const auto& [value, copies] : other.copies) {
      model.copies[value] += copies;
    }
  } else if (choice == 2) {
    model = {T(arena(), model.filter.parameters()), {}};
  } else {
    for (int64_t count = random.below(int64_t{1} << random.below(12)); count > 0; --count) {
      const int64_t value = random.below(kItems);
      add(model.filter, value);
      ++model.copies[value];
    }
  }
  model.filter = reopened(model.filter);
}

TYPED_TEST(Filter, HasNoFalseNegativeAfterAnySequence) {
  Random random(1);
  for (const auto& [capacity, rate] : {std::pair<double, double>(kItems, 0.25),
                                       {kItems, 0.01},
                                       {kItems, 1e-6},
                                       {INFINITY, 0.25}}) {
    const TypeParam empty(arena(), typename TestFixture::Parameters(capacity, rate));
    std::vector<Modelled<TypeParam>> models(3, {empty, {}});
    for (int step = 0; step < 600; ++step) {
      Modelled<TypeParam>& model = models[step % 3];
      change_at_random(model, models[(step + 1 + random.below(2)) % 3], random);
      for (const auto& [value, copies] : model.copies) {
        ASSERT_TRUE(model.filter.contains(item(value).hash)) << step;
        if constexpr (std::same_as<TypeParam, Cuckoo>) {
          ASSERT_GE(model.filter.copies(item(value).hash), copies) << step;
        }
      }
    }
  }
}

TEST(Bloom, EstimatesItsItemsAndItsRate) {
  for (const int64_t count : {1000, 30'000, 100'000}) {
    const auto filter = build<Bloom>(BloomParameters(100'000, 0.05), 0, count);
    EXPECT_NEAR(filter.cardinality().value() / count, 1, 0.01);
    double hits = 0;
    for (int64_t value = -1'000'000; value < 0; ++value) {
      hits += filter.contains(item(value).hash) ? 1 : 0;
    }
    EXPECT_NEAR(hits, 1e6 * filter.load().error_rate, 4 * std::sqrt(hits) + 0.02 * hits) << count;
  }
}

// The largest filter is too large to fill here, but its fingerprints must not be what limits it.
TEST(Bloom, HasFingerprintBitsToSpareAtTheLargestSizes) {
  for (const auto& [capacity, rate] : {std::pair(7e8, 0.25), {2e8, 0.01}, {4.7e7, 1e-9}}) {
    const BloomParameters parameters(capacity, rate);
    EXPECT_GT(parameters.bits() / 8, 0.9 * kMaxSketchBytes);
    EXPECT_LE(std::ldexp(capacity, -parameters.fingerprint_bits), rate / 16);
  }
}

TEST(Cuckoo, CountsManyCopiesWhileTheirSlotsMove) {
  constexpr int64_t kKeys = 700;
  Cuckoo filter(arena(), CuckooParameters(kKeys, 1e-9));
  for (int64_t newest = 0; newest < kKeys; ++newest) {
    for (int64_t value = 0; value <= newest; ++value) {
      add(filter, value);
    }
  }
  filter = united(filter, reopened(filter));
  ASSERT_FALSE(filter.is_small());
  for (int64_t value = 0; value < kKeys; ++value) {
    filter.remove(item(value));
    EXPECT_EQ(filter.copies(item(value).hash), 2 * (kKeys - value) - 1);
  }
}

TEST(Cuckoo, RemovingAStrangerKeepsTheAddsBeforeIt) {
  Cuckoo filter(arena(), CuckooParameters());
  add(filter, 1);
  EXPECT_FALSE(filter.remove(item(2)));
  EXPECT_EQ(stored(filter), stored(build<Cuckoo>(CuckooParameters(), 1, 2)));
}

TEST(Cuckoo, RemovingEveryCopyLeavesItEmpty) {
  const CuckooParameters parameters(2000, 0.01);
  const auto once = build<Cuckoo>(parameters, 0, 2000);
  Cuckoo filter = united(once, once);
  for (int64_t step = 0; step < 4000; ++step) {
    filter.remove(item(step % 2000));
  }
  EXPECT_EQ(stored(filter), stored(Cuckoo(arena(), parameters)));
}

}  // namespace
}  // namespace sketch::test
