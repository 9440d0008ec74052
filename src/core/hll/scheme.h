// Whose hash function an hll uses.
#pragma once

#include <array>

#include "core/items/family.h"

namespace sketch::hll {

// The values are stored. postgresql-hll has no scheme, because nothing here hashes its items: they
// come as hashes, of the family kHashval.
enum class Scheme : uint8_t { kOwn, kDataSketches, kRedis };

constexpr const char* name_of(Scheme scheme) {
  constexpr std::array kNames = {"xxh3", "datasketches", "redis"};
  return kNames[static_cast<uint8_t>(scheme)];
}

// Redis has only this size.
constexpr unsigned kRedisLog2m = 14;

// The size of a sketch that was given none. Ours is that of DataSketches.
constexpr unsigned default_log2m(Scheme scheme) {
  return scheme == Scheme::kRedis ? kRedisLog2m : 12;
}

// The family of the items that another system has hashed. It follows from the scheme.
constexpr Family foreign_family(Scheme scheme) {
  return scheme == Scheme::kOwn ? Family::kHashval : Family::kForeign;
}

// The facts of an error for two sketches whose hashes differ.
struct SchemesDiffer {
  Scheme foreign;
};

}  // namespace sketch::hll
