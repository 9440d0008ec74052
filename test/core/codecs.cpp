#include <numeric>
#include <set>

#include "checks.h"
#include "core/format/rice.h"

namespace sketch::test {
namespace {

TEST(Varint, RoundTripsAtEveryWidth) {
  for (unsigned bits = 0; bits < 64; ++bits) {
    Writer writer(arena());
    writer.varint(uint64_t{1} << bits);
    EXPECT_EQ(writer.written().size(), bits / 7 + 1);
    EXPECT_EQ(Reader(writer.written()).varint(), uint64_t{1} << bits);
  }
}

TEST(Rice, RoundTripsWithinThreePercentOfTheEntropy) {
  constexpr size_t kRange = 1 << 18;
  Random random(1);
  for (const double density : {0.002, 0.02, 0.1, 0.2, 0.3}) {
    std::vector<uint32_t> gaps;
    for (uint32_t position = 0, gap = 0; position < kRange; ++position, ++gap) {
      if (random.uniform() < density) {
        gaps.push_back(std::exchange(gap, -1));
      }
    }
    const unsigned width = rice_width(gaps.size(), kRange);
    Writer writer(arena());
    write_rice(writer, gaps, width);
    std::vector<uint32_t> read;
    const auto keep = [&](size_t /*index*/, uint32_t sum) { read.push_back(sum); };
    EXPECT_EQ(read_rice_sums(writer.written(), gaps.size(), width, keep), writer.written().size());
    std::partial_sum(gaps.begin(), gaps.end(), gaps.begin());
    EXPECT_EQ(read, gaps);
    const double share = static_cast<double>(gaps.size()) / kRange;
    const double entropy = -share * std::log2(share) - (1 - share) * std::log2(1 - share);
    EXPECT_LT(8.0 * writer.written().size(), 1.03 * entropy * kRange) << density;
  }
}

TEST(Packed, ReadsEveryValueAloneAndTogether) {
  Random random(2);
  for (const size_t size : {1, 31, 32, 33, 2048, 2049, 5000}) {
    std::vector<uint64_t> values(size);
    for (size_t i = 0; i < size; ++i) {
      values[i] = low_bits(random.next(), (63 + i / 32) % 64);
    }
    Writer writer(arena());
    Packed::write(writer, values);
    Reader reader(writer.written());
    const Packed packed(reader, size);
    EXPECT_EQ(reader.remaining(), 0);
    EXPECT_TRUE(std::equal(values.begin(), values.end(), packed.unpack(arena()).begin()));
    for (size_t i = 0; i < size; ++i) {
      ASSERT_EQ(packed[i], values[i]);
    }
  }
}

void check_key_list(const std::set<uint64_t>& keys, unsigned key_bits) {
  Vector<Keyed<uint64_t>> entries(arena());
  for (const uint64_t key : keys) {
    entries.push_back({key});
  }
  Writer writer(arena());
  KeyList::write(writer, entries, key_bits);
  Reader reader(writer.written());
  const KeyList list(reader, key_bits, keys.size());
  EXPECT_EQ(reader.remaining(), 0);
  size_t index = 0;
  list.for_each([&](uint64_t key) {
    EXPECT_EQ(key, entries[index].key);
    EXPECT_EQ(list.index_of(key), index++);
    EXPECT_EQ(list.index_of(key ^ 1).has_value(), keys.contains(key ^ 1));
  });
  EXPECT_EQ(index, keys.size());
}

TEST(KeyList, FindsExactlyItsKeysWhetherSpreadOrCrowded) {
  Random random(3);
  for (const unsigned key_bits : {1, 5, 12, 30, 63}) {
    for (const int size : {0, 1, 2, 100, 257, 3000}) {
      for (const unsigned used_bits : {key_bits, key_bits / 3}) {
        std::set<uint64_t> keys;
        for (int i = 0; i < size; ++i) {
          keys.insert(low_bits(random.next(), used_bits));
        }
        check_key_list(keys, key_bits);
      }
    }
  }
}

}  // namespace
}  // namespace sketch::test
