// What needs no server. test/server compares with postgresql-hll itself.

#include "checks.h"
#include "core/foreign/murmur.h"
#include "exercise.h"

namespace sketch::test {
namespace {

using namespace std::string_view_literals;

Hll hashed(unsigned log2m, int64_t count) {
  Hll sketch(arena(), HllParameters(log2m));
  for (int64_t value = 0; value < count; ++value) {
    add(sketch, value, 1, Family::kHashval);
  }
  return sketch;
}

std::string exported(const Hll& sketch, int64_t regwidth) {
  Writer writer(arena());
  hll::export_postgresql_hll(writer, sketch, {regwidth});
  return std::string(text_of(writer.written()));
}

Hll imported(const std::string& value) {
  return reopened(hll::import_foreign(arena(), bytes_of(value)).value());
}

TEST(Murmur3, GivesThePublishedValues) {
  EXPECT_EQ(hll::murmur3({}, 0).first, 0);
  EXPECT_EQ(hll::murmur3(bytes_of("hello"sv), 0).first, 0xcbd8a7b341bd9b02);
  EXPECT_EQ(hll::murmur3(bytes_of("The quick brown fox jumps over the lazy dog"sv), 0).first,
            0xe34bbc7bbc071b6c);
}

TEST(PostgresqlHll, RegistersSurviveBothWaysAndKnownItemsChangeNothing) {
  for (const unsigned log2m : {4, 7, 11}) {
    for (int64_t regwidth = 1; regwidth <= 7; ++regwidth) {
      for (const int64_t count : {0, 3, 100, 20'000}) {
        const Hll original = hashed(log2m, count);
        const std::string value = exported(original, regwidth);
        const Hll moved = imported(value);
        ASSERT_EQ(exported(moved, regwidth), value);
        ASSERT_EQ(stored(united(moved, original)), stored(moved));
      }
    }
  }
}

TEST(PostgresqlHll, AMergeWithRegistersHasTheWiderError) {
  const Hll registers = imported(exported(hashed(11, 100'000), 5));
  const hll::Estimate estimate = united(hashed(12, 200'000), registers).estimate();
  EXPECT_NEAR(estimate.deviation / estimate.items, 1.04 / std::sqrt(2048), 0.001);
  EXPECT_NEAR(estimate.items, 200'000, 4 * estimate.deviation);
}

TEST(PostgresqlHll, DamagedBytesAreRefusedOrHarmless) {
  Random random(1);
  int refused = 0;
  for (const int64_t count : {0, 5, 500}) {
    const std::string value = exported(hashed(6, count), 5);
    for (int trial = 0; trial < 300; ++trial) {
      std::string damaged = value.substr(0, trial % 3 == 0 ? 1 + trial / 3 : value.size());
      damaged[random.below(std::ssize(damaged))] ^= static_cast<char>(1 << random.below(8));
      refused +=
          hll::is_postgresql_hll(bytes_of(damaged)) && exercise_import(bytes_of(damaged)) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace sketch::test
