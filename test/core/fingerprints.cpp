#include "core/filter/fingerprints.h"

#include <map>

#include "checks.h"

namespace sketch::test {
namespace {

using Model = std::map<uint64_t, uint64_t>;

void change_at_random(Fingerprints& list, Model& model, unsigned key_bits, Random& random) {
  // A few changes are spliced in, and many are merged.
  for (int64_t count = 1 + random.below(int64_t{1} << random.below(12)); count > 0; --count) {
    uint64_t key = low_bits(random.next(), key_bits);
    if (const auto known = model.lower_bound(key); known != model.end() && random.below(3) == 0) {
      key = known->first;
    }
    if (random.below(50) == 0) {
      ASSERT_EQ(list.remove(key), model.contains(key));
      if (model.contains(key) && --model[key] == 0) {
        model.erase(key);
      }
    } else {
      const uint64_t copies = random.below(20) == 0 ? 1 + random.below(1000) : 1;
      list.add(key, copies);
      model[key] += copies;
    }
  }
}

TEST(Fingerprints, HaveTheBytesOfTheirKeysAfterAnyChanges) {
  Random random(1);
  for (const unsigned key_bits : {3, 12, 35, 63}) {
    Fingerprints list(arena(), key_bits, Fingerprints::kCounted);
    Model model;
    for (int step = 0; step < 60; ++step) {
      change_at_random(list, model, key_bits, random);
      list.settle();
      Vector<Counted> entries(arena());
      for (const auto& [key, copies] : model) {
        entries.push_back({key, copies});
        ASSERT_EQ(list.copies(key), copies);
        ASSERT_EQ(list.contains(key ^ 1), model.contains(key ^ 1));
      }
      Writer expected(arena());
      CountedList::write(expected, entries, key_bits);
      Writer actual(arena());
      list.write(actual);
      ASSERT_EQ(text_of(actual.written()), text_of(expected.written())) << key_bits << " " << step;
    }
  }
}

TEST(Fingerprints, EachStoredCodingAnswersInPlaceAndLoads) {
  Random random(2);
  for (const auto repeats : {Fingerprints::kCounted, Fingerprints::kCountedApart}) {
    Fingerprints list(arena(), 12, repeats);
    Model model;
    for (int step = 0; step < 20; ++step) {
      change_at_random(list, model, 12, random);
      list.settle();
    }
    Writer stored(arena());
    list.write(stored);
    Reader reader(stored.written());
    Fingerprints::View view;
    view.open(reader, 12, repeats, SIZE_MAX);
    EXPECT_EQ(reader.remaining(), 0);
    Fingerprints loaded(arena(), 12, repeats);
    loaded.load(view);
    for (uint64_t key = 0; key < 1 << 12; ++key) {
      const uint64_t copies = model.contains(key) ? model[key] : 0;
      ASSERT_EQ(view.copies(key), copies) << key;
      ASSERT_EQ(loaded.copies(key), copies) << key;
    }
  }
}

}  // namespace
}  // namespace sketch::test
