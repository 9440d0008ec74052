// The same with every compiler and processor. Stored values depend on it, so it never changes, but
// for a writer's free choices: the slots of a dense cuckoo, and which entries a full topk keeps.

#include <numeric>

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

TEST(Pinned, SmallForms) {
  EXPECT_EQ(digest<Hll>(HllParameters(), 100), 0x3e4effdffa286292);
  EXPECT_EQ(digest<Bloom>(BloomParameters(1e6), 100), 0x3fd7b89f8aa002d1);
  EXPECT_EQ(digest<Cuckoo>(CuckooParameters(1e6), 100), 0xecbb297b554f6e67);
  EXPECT_EQ(digest<Cms>(CmsParameters(), 100), 0x1461686e1293f5f2);
  EXPECT_EQ(digest<Topk>(TopkParameters(10, 100), 100), 0xc526c92508815910);
  EXPECT_EQ(digest<Quantiles>(QuantilesParameters(), 100), 0x9cf779d023c0b420);
}

TEST(Pinned, DenseForms) {
  EXPECT_EQ(digest<Hll>(HllParameters(), 50'000), 0x01df4e35228c71f2);
  EXPECT_EQ(digest<Bloom>(BloomParameters(50'000), 50'000), 0x28cf8aae5a3c78ef);
  EXPECT_EQ(digest<Cuckoo>(CuckooParameters(50'000), 50'000), 0xcde6baa7cd7e4a94);
  EXPECT_EQ(digest<Cms>(CmsParameters(0.001, 0.01, 3), 50'000), 0xdf23e53479a1d174);
  EXPECT_EQ(digest<Topk>(TopkParameters(), 50'000), 0x94ae008cc80a520d);
  EXPECT_EQ(digest<Quantiles>(QuantilesParameters(), 50'000), 0xd5aada835d02cec6);
}

}  // namespace
}  // namespace sketch::test
