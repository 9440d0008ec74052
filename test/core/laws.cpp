// The laws that every sketch obeys.

#include <array>

#include "checks.h"
#include "core/sliding.h"
#include "exercise.h"

namespace sketch::test {
namespace {

// These sizes reach both sides of each type's change of form.
constexpr std::array<int64_t, 7> kSizes = {1, 2, 17, 60, 130, 400, 1000};

template <class T>
struct Case : Entry<T> {
  using Type = T;
};

// The laws are also run on filters with no capacity.
template <class T>
struct Unlimited {};

template <class T>
struct Case<Unlimited<T>> {
  using Type = T;
  static inline const typename T::Parameters kCoarse{INFINITY, 0.1};
  static inline const typename T::Parameters kFine{INFINITY, 0.01};
};

// What must not depend on order: the bytes, or for a cuckoo filter its answers.
template <Sketch T>
std::string meaning(const T& sketch) {
  return stored(sketch);
}

std::string meaning(const Cuckoo& filter) {
  std::string answers = std::to_string(filter.keys()) + " " + std::to_string(filter.total());
  for (int64_t value = 0; value < 2 * kMostItems; ++value) {
    answers += " " + std::to_string(filter.copies(item(value).hash));
  }
  return answers;
}

// Counts what it hands out, as TOAST would have to fetch it.
class CountingSlicer final : public Slicer {
 public:
  explicit CountingSlicer(Bytes value) : value_(value) {}

  Bytes slice(size_t offset, size_t size) const override {
    fetched += size;
    return value_.subspan(offset, size);
  }

  mutable size_t fetched = 0;

 private:
  Bytes value_;
};

template <class Subject>
using Of = typename Case<Subject>::Type;

template <class Subject>
class Laws : public testing::Test {
 protected:
  using T = Of<Subject>;

  static T of(int64_t first, int64_t end) { return build<T>(Case<Subject>::kCoarse, first, end); }

  // Most of what a sketch can do, with nothing left alive afterwards.
  static void work() {
    std::optional<T> sum = of(0, 40);
    unite_stored(arena(), sum, bytes_of(stored(of(20, 900))), arena());
    SlidingUnion<T> frame(arena());
    frame.push(bytes_of(stored(reopened(*sum))));
    frame.push(bytes_of(stored(of(0, 5))));
    frame.pop_oldest();
    stored(frame.result(arena()));
  }
};

template <class... Types>
using WithUnlimited = testing::Types<Types..., Unlimited<Bloom>, Unlimited<Cuckoo>>;
TYPED_TEST_SUITE(Laws, AllTypes<WithUnlimited>);

TYPED_TEST(Laws, BytesRoundTripAsItGrows) {
  Of<TypeParam> sketch = this->of(0, 0);
  for (int64_t value = 0; value < 1500; ++value) {
    if (value < 150 || value % 37 == 0) {
      const std::string bytes = stored(sketch);
      ASSERT_EQ(stored(opened<Of<TypeParam>>(bytes)), bytes) << value;
    }
    add(sketch, value);
  }
}

TYPED_TEST(Laws, MergeIsCommutativeAndEqualsOnePass) {
  for (const int64_t left : kSizes) {
    for (const int64_t right : kSizes) {
      const Of<TypeParam> a = this->of(0, left);
      const Of<TypeParam> b = this->of(left / 2, left / 2 + right);
      Of<TypeParam> one_pass = a;
      for (int64_t value = left / 2; value < left / 2 + right; ++value) {
        add(one_pass, value);
      }
      one_pass.settle();
      ASSERT_EQ(meaning(united(a, b)), meaning(one_pass)) << left << " " << right;
      ASSERT_EQ(meaning(united(b, a)), meaning(one_pass)) << left << " " << right;
    }
  }
}

TYPED_TEST(Laws, EveryMergeTreeEqualsOnePass) {
  Random random(1);
  for (const int64_t size : {3, 30, 250}) {
    std::vector<Of<TypeParam>> parts;
    for (int64_t part = 0; part < 10; ++part) {
      parts.push_back(this->of(part * size, (part + 1) * size));
    }
    for (int tree = 0; tree < 3; ++tree) {
      ASSERT_EQ(meaning(merged_at_random(parts, random)), meaning(this->of(0, 10 * size))) << size;
    }
  }
}

TYPED_TEST(Laws, MergingStoredBytesEqualsMerging) {
  for (const int64_t left : kSizes) {
    for (const int64_t right : kSizes) {
      std::optional<Of<TypeParam>> sum = this->of(0, left);
      unite_stored(arena(), sum, bytes_of(stored(this->of(left, left + right))), arena());
      sum->settle();
      ASSERT_EQ(meaning(*sum), meaning(this->of(0, left + right))) << left << " " << right;
    }
  }
}

TYPED_TEST(Laws, EmptyYieldsAndTwoEmptiesKeepTheFiner) {
  const Of<TypeParam> fine(arena(), Case<TypeParam>::kFine);
  const Of<TypeParam> coarse = this->of(0, 0);
  const auto finer_full = build<Of<TypeParam>>(Case<TypeParam>::kFine, 0, 500);
  EXPECT_EQ(stored(united(coarse, finer_full)), stored(finer_full));
  EXPECT_EQ(stored(united(finer_full, coarse)), stored(finer_full));
  EXPECT_EQ(stored(united(fine, coarse)), stored(fine));
  EXPECT_EQ(stored(united(coarse, fine)), stored(fine));
}

TYPED_TEST(Laws, FamiliesDoNotMix) {
  if (TakesValues<Of<TypeParam>>) {
    GTEST_SKIP() << "it has only one family";
  }
  Of<TypeParam> numbers = this->of(0, 5);
  const std::string before = stored(numbers);
  Of<TypeParam> dates = this->of(0, 0);
  add(dates, 1, 1, Family::kDate);
  EXPECT_EQ(fault_of([&] { add(numbers, 1, 1, Family::kDate); }), Fault::kWrongType);
  EXPECT_EQ(fault_of([&] { unite(numbers, dates); }), Fault::kWrongType);
  EXPECT_EQ(stored(numbers), before);
}

TYPED_TEST(Laws, SlidingEqualsADirectBuild) {
  // The widest frame needs three levels of checkpoints.
  for (const auto& [width, each] : {std::pair(4, 90), {90, 3}}) {
    SlidingUnion<Of<TypeParam>> frame(arena());
    for (int64_t row = 0; row < 2 * width + 6; ++row) {
      if (row >= width) {
        frame.pop_oldest();
      }
      frame.push(bytes_of(stored(this->of(row * each, (row + 1) * each))));
      const int64_t oldest = std::max<int64_t>(row - width + 1, 0);
      ASSERT_EQ(meaning(*frame.result(arena())),
                meaning(this->of(oldest * each, (row + 1) * each)));
    }
  }
}

TYPED_TEST(Laws, SmallIsSmall) {
  EXPECT_TRUE(this->of(0, 3).is_small());
  EXPECT_LT(stored(this->of(0, 3)).size(), 72);
}

TYPED_TEST(Laws, TruncatedOrLengthenedBytesAreRefused) {
  constexpr size_t kBlankBytes = 2;
  for (const int64_t size : {1, 40, 1300}) {
    const std::string value = stored(this->of(0, size));
    for (size_t length = 0; length < value.size(); length += length < 300 ? 1 : 13) {
      ASSERT_EQ(exercise<Of<TypeParam>>(bytes_of(value).first(length)),
                length == kBlankBytes && value[1] == kFirstVersion);
    }
    EXPECT_FALSE(exercise<Of<TypeParam>>(bytes_of(value + '\0')));
  }
}

TYPED_TEST(Laws, AnUnknownVersionGetsTheAdviceToUpgrade) {
  constexpr Kind kKind = kKindOf<Of<TypeParam>>;
  const std::string value{kKind.letter, static_cast<char>(kKind.latest_version + 1)};
  try {
    validate<Of<TypeParam>>(arena(), bytes_of(value));
    ADD_FAILURE() << kKind.name;
  } catch (const Error& error) {
    EXPECT_TRUE(std::string_view(error.hint()).starts_with("Upgrade")) << error.hint();
  }
}

TYPED_TEST(Laws, DamagedBytesAreRefusedOrHarmless) {
  Random random(2);
  int refused = 0;
  the_host().largest_request = 0;
  for (const int64_t size : {3, 100, 1300}) {
    const std::string value = stored(this->of(0, size));
    for (int trial = 0; trial < 200; ++trial) {
      std::string damaged = value;
      // Half of the damage goes to the header, where the sizes are.
      const int64_t reach = std::min<int64_t>(std::ssize(value), trial % 2 == 0 ? 40 : kMostItems);
      damaged[random.below(reach)] ^= static_cast<char>(1 + random.below(255));
      refused += exercise<Of<TypeParam>>(bytes_of(damaged)) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(the_host().largest_request, 16 << 20);
}

TYPED_TEST(Laws, AViewInSlicesAnswersAsTheSketchDoes) {
  for (const int64_t size : {int64_t{20}, kMostItems - kProbes}) {
    const std::string value = stored(this->of(0, size));
    const CountingSlicer slicer(bytes_of(value));
    const auto view = open_view<Of<TypeParam>>(Region(slicer, value.size()));
    EXPECT_LT(slicer.fetched, 1500);
    Entry<Of<TypeParam>>::query(opened<Of<TypeParam>>(value), view.value());
  }
}

TYPED_TEST(Laws, AFailedAllocationLeaksNothing) {
  const int64_t live = the_host().live_blocks;
  int64_t failures = 0;
  for (;; ++failures) {
    the_host().allocations_left = failures;
    const std::optional<Fault> fault = fault_of(this->work);
    the_host().allocations_left = -1;
    ASSERT_EQ(the_host().live_blocks, live);
    if (!fault) {
      break;
    }
    ASSERT_EQ(fault, Fault::kOutOfMemory);
  }
  EXPECT_GT(failures, 10);
}

TYPED_TEST(Laws, CancellingLeaksNothing) {
  const int64_t live = the_host().live_blocks;
  the_host().polls_left = 0;
  EXPECT_THROW(this->work(), Cancelled);
  EXPECT_EQ(the_host().live_blocks, live);
}

}  // namespace
}  // namespace sketch::test
