#pragma once

namespace sketch {

// Holds the product of two 64-bit numbers.
using uint128 = __uint128_t;

}  // namespace sketch
