#include "core/base/table.h"

#include "checks.h"

namespace sketch::test {
namespace {

TEST(Table, FindsEveryKeyAfterACancelWhileItsIndexWasBuilt) {
  constexpr uint64_t kKeys = 40'000;
  Table<Counted> table(arena());
  for (uint64_t key = 0; key < kKeys; ++key) {
    table.append({key, key});
  }
  the_host().polls_left = 0;
  EXPECT_THROW(table.find(0), Cancelled);
  for (uint64_t key = 0; key < kKeys; ++key) {
    ASSERT_NE(table.find(key), nullptr) << key;
  }
}

}  // namespace
}  // namespace sketch::test
