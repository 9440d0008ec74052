#include "core/foreign/murmur.h"

#include "core/format/bits.h"

namespace sketch::hll {
namespace {

constexpr uint64_t kFirstFactor = 0x87c37b91114253d5;
constexpr uint64_t kSecondFactor = 0x4cf5ad432745937f;

uint64_t scramble_low(uint64_t word) { return std::rotl(word * kFirstFactor, 31) * kSecondFactor; }
uint64_t scramble_high(uint64_t word) { return std::rotl(word * kSecondFactor, 33) * kFirstFactor; }

uint64_t avalanche(uint64_t word) {
  word = (word ^ word >> 33) * 0xff51afd7ed558ccd;
  word = (word ^ word >> 33) * 0xc4ceb9fe1a85ec53;
  return word ^ word >> 33;
}

}  // namespace

Murmur3 murmur3(Bytes bytes, uint32_t seed) {
  uint64_t low = seed;
  uint64_t high = seed;
  Bytes rest = bytes;
  for (; rest.size() >= 16; rest = rest.subspan(16)) {
    low = (std::rotl(low ^ scramble_low(window_at(rest, 0)), 27) + high) * 5 + 0x52dce729;
    high = (std::rotl(high ^ scramble_high(window_at(rest, 64)), 31) + low) * 5 + 0x38495ab5;
  }
  // The tail is padded with zeros, which scramble to zero.
  low ^= scramble_low(window_at(rest, 0)) ^ bytes.size();
  high ^= scramble_high(window_at(rest, 64)) ^ bytes.size();
  low += high;
  high += low;
  const uint64_t first = avalanche(low) + avalanche(high);
  return {first, first + avalanche(high)};
}

uint64_t murmur2(Bytes bytes, uint64_t seed) {
  constexpr uint64_t kFactor = 0xc6a4a7935bd1e995;
  const auto fold = [](uint64_t word) { return word ^ word >> 47; };
  uint64_t hash = seed ^ bytes.size() * kFactor;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    hash = (hash ^ fold(window_at(bytes, 0) * kFactor) * kFactor) * kFactor;
  }
  if (!bytes.empty()) {
    hash = (hash ^ window_at(bytes, 0)) * kFactor;
  }
  return fold(fold(hash) * kFactor);
}

}  // namespace sketch::hll
