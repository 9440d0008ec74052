// What a Bloom filter knows after an intersection, before it is stored.

#include <gtest/gtest.h>

#include "types.h"

namespace sketch::test {
namespace {

// Only the dense form stores that it was intersected, so SQL cannot see this.
TEST(BloomIntersection, CanBeCountedAgainOnceItIsAList) {
  const BloomParameters parameters(8000, 0.01);
  auto shared = build<Bloom>(parameters, 0, 6000);
  shared.intersect(build<Bloom>(parameters, 3000, 8000));
  ASSERT_FALSE(shared.cardinality().has_value());

  shared.intersect(build<Bloom>(parameters, 4000, 4010));
  EXPECT_EQ(shared.cardinality(), 10.0);
}

}  // namespace
}  // namespace sketch::test
