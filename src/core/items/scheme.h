// Whose hash function a sketch uses. The values are stored.
#pragma once

#include <array>
#include <cstdint>

namespace sketch {

// Items that the user has hashed with postgresql-hll's functions are a family of the own scheme,
// because nothing here hashes them.
enum class Scheme : uint8_t { kOwn, kDataSketches, kRedis };

constexpr const char* name_of(Scheme scheme) {
  constexpr std::array kNames = {"xxh3", "datasketches", "redis"};
  return kNames[static_cast<uint8_t>(scheme)];
}

// The facts of an error for two sketches whose hashes differ.
struct SchemesDiffer {
  Scheme foreign;
};

}  // namespace sketch
