// A sample holds the items with the least hashes, each with its exact weight.

#include <map>

#include "checks.h"

namespace sketch::test {
namespace {

using Weights = std::map<std::string, int64_t>;

Weights weights_in(const Sample& sketch) {
  Weights found;
  reopened(sketch).for_each(
      [&](Bytes label, int64_t weight) { found.emplace(text_of(label), weight); });
  return found;
}

Sample of_items(Family family, const std::vector<std::string>& items) {
  Sample sketch(arena(), SampleParameters());
  for (const std::string& each : items) {
    sketch.add({family, hash_bytes(bytes_of(each))}, 1, [&] { return Label{bytes_of(each)}; });
  }
  return sketch;
}

TEST(Sample, AnyUnionHasTheLeastHashesWithTheirWholeWeights) {
  Random random(1);
  for (const int64_t k : {1, 2, 17, 300}) {
    for (const int64_t range : {k, k + 1, 3 * k, 40 * k}) {
      std::map<uint64_t, std::pair<std::string, int64_t>> exact;
      std::vector<Sample> parts;
      for (int64_t part = 0; part < 6; ++part) {
        parts.emplace_back(arena(), SampleParameters(k + part * part));
        for (int64_t row = 0; row < range; ++row) {
          const int64_t value = random.below(range) - 3;
          const int64_t weight = random.below(4);
          add(parts.back(), value, weight);
          exact[item(value).hash] = {std::to_string(value),
                                     exact[item(value).hash].second + weight};
        }
      }
      const auto left_out = std::next(exact.begin(), std::min(k, std::ssize(exact)));
      Weights expected;
      std::for_each(exact.begin(), left_out, [&](auto& each) { expected.insert(each.second); });

      const Sample all = merged_at_random(parts, random);
      EXPECT_EQ(weights_in(all), expected) << k << " " << range;
      EXPECT_EQ(all.rate().threshold(), left_out == exact.end() ? 0 : left_out->first);
      std::optional<Sample> from_bytes;
      std::for_each(parts.rbegin(), parts.rend(), [&](const Sample& part) {
        unite_stored(arena(), from_bytes, bytes_of(stored(part)), arena());
      });
      EXPECT_EQ(stored(from_bytes), stored(all));
    }
  }
}

TEST(Sample, IsExactUpToKItems) {
  EXPECT_TRUE(build<Sample>(SampleParameters(50), 0, 50).is_small());
  EXPECT_FALSE(build<Sample>(SampleParameters(50), 0, 51).is_small());
}

TEST(Sample, ResizingEqualsBuildingAtThatSize) {
  for (const auto& [from, to, items] : {std::tuple(90, 20, 500), {90, 20, 21}, {20, 90, 20}}) {
    auto sketch = build<Sample>(SampleParameters(from), 0, items);
    sketch.resize(SampleParameters(to));
    EXPECT_EQ(stored(sketch), stored(build<Sample>(SampleParameters(to), 0, items)));
  }
  auto full = build<Sample>(SampleParameters(20), 0, 21);
  EXPECT_EQ(fault_of([&] { full.resize(SampleParameters(21)); }), Fault::kBadParameter);
}

TEST(Sample, OnlyAnItemsOwnWeightCanOverflow) {
  Sample sketch(arena(), SampleParameters());
  add(sketch, 1, INT64_MAX);
  add(sketch, 2, INT64_MAX);
  EXPECT_EQ(fault_of([&] { add(sketch, 1); }), Fault::kOverflow);
  EXPECT_EQ(weights_in(sketch), (Weights{{"1", INT64_MAX}, {"2", INT64_MAX}}));
}

TEST(Sample, IntegersComeBackAtEveryWidth) {
  Random random(2);
  for (unsigned width = 0; width <= 64; ++width) {
    for (const uint64_t least : {uint64_t{0}, ~uint64_t{0}, uint64_t{1} << 63}) {
      Sample sketch(arena(), SampleParameters());
      Weights expected;
      for (int i = 0; i < 11; ++i) {
        const auto value = static_cast<int64_t>(least + (uint128{random.next()} << width >> 64));
        add(sketch, value);
        ++expected[std::to_string(value)];
      }
      EXPECT_EQ(weights_in(sketch), expected) << width << " " << least;
    }
  }
}

TEST(Sample, IntegersTakeOnlyTheBitsOfTheirRange) {
  EXPECT_LT(stored(build<Sample>(SampleParameters(), -1, 127)).size(), 128 + 30);
  EXPECT_EQ(weights_in(build<Sample>(SampleParameters(), 0, 64)).size(), 64);
}

TEST(Sample, TextsComeBackWhicheverEndsTheyShare) {
  const std::string wide(300, 'a');
  const auto between_wide = [&](const char* middle) { return wide + middle + wide; };
  for (const std::vector<std::string>& texts :
       std::vector<std::vector<std::string>>{{""},
                                             {"", "a"},
                                             {"a", "aa", "aaa"},
                                             {"aba", "ababa"},
                                             {"x1234567", "x7654321"},
                                             {wide},
                                             {wide + wide},
                                             {between_wide("1"), between_wide("22")}}) {
    Weights expected;
    for (const std::string& text : texts) {
      expected[text] = 1;
    }
    EXPECT_EQ(weights_in(of_items(Family::kText, texts)), expected);
    EXPECT_EQ(weights_in(of_items(Family::kJsonb, texts)), expected);
  }
}

TEST(Sample, EachPassOverManyTextsCanBeCancelled) {
  constexpr int64_t kPasses = 3;
  const Vector<Bytes> items(20'000, bytes_of(std::string_view("item")), arena());
  Writer writer(arena());
  // One more poll is that of the lengths.
  the_host().polls_left = kPasses;
  EXPECT_THROW(
      sample::StringList::write(writer, Family::kText, items, Vector<Labels::Named>(arena())),
      Cancelled);
}

TEST(Sample, BytesThatAreNoItemOfTheFamilyAreRefused) {
  const std::string mark(8, '\xff');
  EXPECT_EQ(weights_in(of_items(Family::kNumber, {mark, mark + "0.5"})),
            (Weights{{"-1", 1}, {"0.5", 1}}));
  for (const auto& [family, kept] : {std::pair<Family, std::string>(Family::kNumber, "1234"),
                                     {Family::kNumber, "12345678.5"},
                                     {Family::kNumber, mark + "7"},
                                     {Family::kUuid, mark},
                                     {Family::kText, std::string(1, '\0')}}) {
    const Sample forged = of_items(family, {kept});
    EXPECT_EQ(fault_of([&] { reopened(forged); }), Fault::kBadBytes) << kept;
  }
}

}  // namespace
}  // namespace sketch::test
