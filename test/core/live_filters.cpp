// Filters that stay in use between their adds, and after an add has been refused.

#include <map>
#include <set>

#include "checks.h"
#include "core/filter/room.h"

namespace sketch::test {
namespace {

template <class T>
class LiveFilter : public testing::Test {};

using Filters = testing::Types<Bloom, Cuckoo>;
TYPED_TEST_SUITE(LiveFilter, Filters);

// A list that is due to become dense has fewer false positives until it is settled.
TYPED_TEST(LiveFilter, FindsWhatWasJustAddedAndNoMoreThanIfSettled) {
  for (const double capacity : {3000.0, HUGE_VAL}) {
    TypeParam live(arena(), typename TypeParam::Parameters(capacity, 0.25));
    TypeParam settled = live;
    std::set<uint64_t> hashes;
    Random random(1);
    for (int step = 0; step < 6000; ++step) {
      const Item added = item(random.below(3000));
      hashes.insert(added.hash);
      live.add(added);
      settled.add(added);
      settled.settle();
      const uint64_t asked = step % 5 == 0 ? added.hash : item(random.below(6000)).hash;
      if (step % 3 == 0) {
        ASSERT_TRUE(live.contains_so_far(asked) ? settled.contains(asked) : !hashes.contains(asked))
            << step;
      }
    }
  }
}

// Settling a list writes it anew, so the allocations tell how often that happens.
TYPED_TEST(LiveFilter, IsNotWrittenAnewForEachQuestion) {
  constexpr int64_t kItems = 50'000;
  TypeParam filter(arena(), typename TypeParam::Parameters());
  const int64_t before = the_host().allocations_left;
  for (int64_t value = 0; value < kItems; ++value) {
    filter.add(item(value));
    ASSERT_TRUE(filter.contains_so_far(item(value).hash));
  }
  EXPECT_LT(before - the_host().allocations_left, kItems / 20);
}

TEST(LiveCuckoo, CountsCopiesBetweenAddsAndRemovals) {
  for (const double capacity : {1000.0, HUGE_VAL}) {
    Cuckoo filter(arena(), CuckooParameters(capacity, 1e-9));
    std::map<int64_t, uint64_t> copies;
    Random random(2);
    for (int step = 0; step < 20'000; ++step) {
      const int64_t value = random.below(1000);
      if (random.below(10) < (step < 10'000 ? 7 : 1)) {
        filter.add(item(value));
        ++copies[value];
      } else {
        ASSERT_EQ(filter.remove(item(value)), copies[value] > 0);
        copies[value] -= copies[value] > 0 ? 1 : 0;
      }
      ASSERT_EQ(filter.copies_so_far(item(value).hash), copies[value]) << step;
    }
    const Cuckoo stored = reopened(filter);
    for (const auto& [value, count] : copies) {
      ASSERT_EQ(stored.copies(item(value).hash), count);
    }
  }
}

template <Sketch T>
void check_refusal(int64_t capacity, double rate, int64_t first) {
  SCOPED_TRACE(std::to_string(capacity) + " at " + std::to_string(rate));
  const typename T::Parameters parameters(capacity, rate);
  T filter(arena(), parameters);
  Room room;
  const auto add_if_room = [&](int64_t value) {
    return fault_of([&] {
      room.take_for(filter, item(value));
      filter.add(item(value));
    });
  };
  int64_t end = first;
  while (!add_if_room(end)) {
    ++end;
  }
  EXPECT_GE(end - first, capacity);
  EXPECT_EQ(add_if_room(end), Fault::kTooLarge);
  EXPECT_EQ(add_if_room(first), std::nullopt);
  // It has refused just the item that an aggregate would have failed on.
  EXPECT_EQ(fault_of([&] { build<T>(parameters, first, end + 1); }), Fault::kTooLarge);
  const T kept = reopened(filter);
  for (int64_t value = first; value < end; ++value) {
    ASSERT_TRUE(kept.contains(item(value).hash));
  }
}

TYPED_TEST(LiveFilter, RefusesTheItemThatWouldOverfillItAndStaysWhole) {
  int64_t first = 0;
  for (const int64_t capacity : {1, 10, 70, 300, 1000, 3000, 30'000}) {
    for (const double rate : {0.25, 0.01, 1e-4, 1e-9}) {
      for (int64_t run = 0; run < (capacity <= 1000 ? 5 : 1); ++run) {
        check_refusal<TypeParam>(capacity, rate, first += 1'000'000);
      }
    }
  }
}

}  // namespace
}  // namespace sketch::test
