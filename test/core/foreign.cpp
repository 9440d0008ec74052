// The formats of DataSketches and Redis. The server tests compare them with the real systems.

#include "checks.h"
#include "exercise.h"

namespace sketch::test {
namespace {

using hll::Scheme;

Hll of(Scheme scheme, unsigned log2m, int64_t first, int64_t end) {
  Hll sketch(arena(), HllParameters(log2m, scheme));
  for (int64_t value = first; value < end; ++value) {
    sketch.add_foreign(hll::foreign_hash(scheme, value).value());
  }
  return sketch;
}

std::string exported(const Hll& sketch) {
  Writer writer(arena());
  hll::export_foreign(writer, sketch, {});
  return std::string(text_of(writer.written()));
}

bool imports(Bytes value) {
  return (hll::is_datasketches(value) || hll::is_redis(value)) && exercise_import(value);
}

TEST(Foreign, SizesMergeWithTheBytesOfADirectBuild) {
  for (const Scheme scheme : {Scheme::kDataSketches, Scheme::kRedis}) {
    for (const unsigned coarse : {4, 7, 11}) {
      for (const int64_t size : {3, 700, 9000}) {
        const Hll a = of(scheme, coarse, 0, size / 3);
        const Hll b = of(scheme, 14, size / 4, size);
        ASSERT_EQ(stored(united(a, b)), stored(of(scheme, coarse, 0, size)));
        ASSERT_EQ(stored(united(b, a)), stored(of(scheme, coarse, 0, size)));
      }
    }
  }
}

TEST(Foreign, TruncatedBytesAreRefusedAndDamagedOnesAreHarmless) {
  Random random(1);
  the_host().largest_request = 0;
  for (const Scheme scheme : {Scheme::kDataSketches, Scheme::kRedis}) {
    for (const int64_t size : {0, 3, 40, 9000}) {
      const std::string value = exported(of(scheme, scheme == Scheme::kRedis ? 14 : 9, 0, size));
      ASSERT_TRUE(imports(bytes_of(value)));
      ASSERT_FALSE(imports(bytes_of(value + '\1')));
      for (size_t length = 0; length < value.size(); length += length < 300 ? 1 : 97) {
        ASSERT_FALSE(imports(bytes_of(value).first(length))) << size << " " << length;
      }
      for (int trial = 0; trial < 40; ++trial) {
        std::string damaged = value;
        damaged[random.below(std::min<int64_t>(std::ssize(value), 48))] ^=
            static_cast<char>(1 + random.below(255));
        imports(bytes_of(damaged));
      }
    }
  }
  EXPECT_LT(the_host().largest_request, 16 << 20);
}

}  // namespace
}  // namespace sketch::test
