// A reader takes a stored layout as it is, provided that it is safe and keeps its promise.

#include "checks.h"
#include "exercise.h"

namespace sketch::test {
namespace {

template <Sketch T>
bool opens(const typename T::Parameters& parameters) {
  return exercise<T>(bytes_of(stored(build<T>(parameters, 0, 1))));
}

template <class P, class Change>
P retuned(P parameters, Change change) {
  change(parameters);
  return parameters;
}

TEST(Layouts, EveryOneThatIsChosenHereKeepsItsPromise) {
  for (double capacity = 1; capacity < 4e7; capacity = std::ceil(capacity * 1.3)) {
    for (double rate = 0.25; rate >= 1e-9; rate /= 1.7) {
      ASSERT_TRUE(opens<Bloom>(BloomParameters(capacity, rate))) << capacity << " at " << rate;
      ASSERT_TRUE(opens<Cuckoo>(CuckooParameters(capacity, rate))) << capacity << " at " << rate;
    }
  }
  for (int depth = 1; depth <= 27; ++depth) {
    ASSERT_TRUE(opens<Cms>(CmsParameters(std::exp(1) / 64, std::exp(-depth)))) << depth;
  }
}

TEST(Layouts, ARoomierOneOpensAndATighterOneIsRefused) {
  const BloomParameters bloom(1e5);
  EXPECT_TRUE(opens<Bloom>(retuned(bloom, [](auto& p) { p.blocks += 9; })));
  EXPECT_FALSE(opens<Bloom>(retuned(bloom, [](auto& p) { p.blocks -= 9; })));
  EXPECT_FALSE(opens<Bloom>(retuned(bloom, [](auto& p) { p.blocks *= 100; })));
  EXPECT_FALSE(opens<Bloom>(retuned(bloom, [](auto& p) { p.fingerprint_bits -= 4; })));
  EXPECT_FALSE(
      opens<Bloom>(retuned(bloom, [](auto& p) { p.blocks *= std::exchange(p.block_words, 1); })));

  const CuckooParameters cuckoo(1e5);
  EXPECT_TRUE(opens<Cuckoo>(retuned(cuckoo, [](auto& p) { p.buckets += 9; })));
  EXPECT_FALSE(opens<Cuckoo>(retuned(cuckoo, [](auto& p) { --p.fingerprint_bits; })));

  EXPECT_TRUE(opens<Cms>(retuned(CmsParameters(), [](auto& p) { ++p.log2_width; })));
  EXPECT_FALSE(opens<Cms>(retuned(CmsParameters(), [](auto& p) { --p.log2_width; })));
  EXPECT_FALSE(opens<Cms>(retuned(CmsParameters(), [](auto& p) { --p.depth; })));
}

template <Sketch T>
void expect_no_union(const typename T::Parameters& a, const typename T::Parameters& b) {
  const T first = reopened(build<T>(a, 0, 90'000));
  const T second = reopened(build<T>(b, 0, 90'000));
  EXPECT_EQ(fault_of([&] { united(first, second); }), Fault::kBadParameter);
  EXPECT_EQ(fault_of([&] { united(second, first); }), Fault::kBadParameter);
}

TEST(Layouts, FiltersWithOneTargetAndTwoLayoutsDoNotMerge) {
  const BloomParameters bloom(1e5);
  expect_no_union<Bloom>(bloom, retuned(bloom, [](auto& p) { p.blocks += 9; }));
  const CuckooParameters cuckoo(1e5);
  expect_no_union<Cuckoo>(cuckoo, retuned(cuckoo, [](auto& p) { p.buckets += 9; }));
}

TEST(Layouts, AWiderCmsKeepsItsWidthInAUnion) {
  const CmsParameters wide = retuned(CmsParameters(), [](auto& p) { ++p.log2_width; });
  EXPECT_EQ(stored(united(build<Cms>(wide, 0, 3000), build<Cms>(wide, 3000, 6000))),
            stored(build<Cms>(wide, 0, 6000)));
}

}  // namespace
}  // namespace sketch::test
