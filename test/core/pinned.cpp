// The same with every compiler and processor. Stored values depend on it, so it never changes, but
// for a writer's free choices: the slots of a dense cuckoo, and which entries a full topk keeps.

#include <numeric>
#include <set>

#include "checks.h"
#include "core/base/vectorized.h"

namespace sketch::test {
namespace {

using namespace std::string_view_literals;

template <Sketch T>
uint64_t digest(const typename T::Parameters& parameters, int64_t count) {
  auto sketch = build<T>(parameters, 0, count);
  for (int64_t value = 0; value < count; ++value) {
    add(sketch, value % 7, value);
  }
  return hash_bytes(bytes_of(stored(sketch)));
}

TEST(Pinned, ItemHashes) {
  EXPECT_EQ(hash_bytes({}), 0x2d06800538d394c2);
  EXPECT_EQ(hash_bytes(bytes_of("abc"sv)), 0x78af5f94892f3950);
  EXPECT_EQ(hash_integer(0), 0xc77b3abb6f87acd9);
  EXPECT_EQ(hash_integer(258), hash_bytes(bytes_of("\2\1\0\0\0\0\0\0"sv)));
}

TEST(Pinned, ALoopOfVectorCodeGivesTheSameHashes) {
  std::vector<int64_t> values(64);
  std::iota(values.begin(), values.end(), -32);
  std::vector<uint64_t> hashes(values.size());
  vectorized([&] { std::transform(values.begin(), values.end(), hashes.begin(), hash_integer); });
  for (size_t i = 0; i < values.size(); ++i) {
    EXPECT_EQ(hashes[i], hash_bytes(object_bytes(values[i]))) << values[i];
  }
}

template <class... Types>
struct Letters {
  static size_t different() { return std::set{kKindOf<Types>.letter...}.size(); }
  static constexpr size_t kTypes = sizeof...(Types);
};

TEST(Pinned, EachTypeHasALetterOfItsOwn) {
  EXPECT_EQ(AllTypes<Letters>::different(), AllTypes<Letters>::kTypes);
}

template <class T>
class PinnedBytes : public testing::Test {};
TYPED_TEST_SUITE(PinnedBytes, AllTypes<testing::Types>);

TYPED_TEST(PinnedBytes, SmallForm) {
  const Pin<TypeParam>& pin = Entry<TypeParam>::kSmall;
  EXPECT_EQ(digest<TypeParam>(pin.parameters, 100), pin.digest);
}

TYPED_TEST(PinnedBytes, DenseForm) {
  const Pin<TypeParam>& pin = Entry<TypeParam>::kDense;
  EXPECT_EQ(digest<TypeParam>(pin.parameters, 50'000), pin.digest);
}

}  // namespace
}  // namespace sketch::test
