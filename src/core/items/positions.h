// The positions that are drawn from a hash. Stored values depend on them, so they never change.
#pragma once

#include <cstdint>
#include <utility>

#include "core/base/wide.h"

namespace sketch {

// Maps a uniform 64-bit number to 0 .. range - 1, by its high bits.
inline uint64_t reduce(uint64_t uniform, uint64_t range) {
  return (uint128{uniform} * range) >> 64;
}

// As many independent positions as are wanted for one key. Adding a multiple of a second hash
// would be cheaper, but keys that share two positions would share them all.
class Positions {
 public:
  explicit Positions(uint64_t key) : state_(seed_of(key)) {}

  // The first step of SplitMix64. Seeds are in the same order as their first positions.
  static uint64_t seed_of(uint64_t key) {
    uint64_t seed = key + 0x9e3779b97f4a7c15;
    seed = (seed ^ (seed >> 30)) * 0xbf58476d1ce4e5b9;
    seed = (seed ^ (seed >> 27)) * 0x94d049bb133111eb;
    return seed ^ (seed >> 31);
  }

  static Positions from_seed(uint64_t seed) {
    Positions positions(0);
    positions.state_ = seed;
    return positions;
  }

  uint64_t next(uint64_t range) { return reduce(step(), range); }
  // The same as next(2^bits), without its multiplication.
  uint64_t next_bits(unsigned bits) { return step() >> (64 - bits); }

 private:
  uint64_t step() { return std::exchange(state_, state_ * 0xd1342543de82ef95); }

  uint64_t state_;
};

}  // namespace sketch
