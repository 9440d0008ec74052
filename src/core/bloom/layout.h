#pragma once

#include "core/filter/parameters.h"
#include "core/items/positions.h"

namespace sketch {

// An item's bits all lie in one block, so a probe of a stored filter reads that block alone. They
// follow from a fingerprint, which is all that a small filter stores.
struct BloomLayout : FilterLayout {
  static constexpr Kind kKind{'B', "bloom", 2};
  static constexpr bool kCountsRepeats = false;
  static constexpr size_t kUsualBlockBits = 4096;

  void choose_sizes();
  void read_sizes(Reader& reader);
  void write_sizes(Writer& writer) const;
  double rate_at_capacity() const;

  unsigned key_bits() const { return fingerprint_bits; }
  size_t block_bits() const { return size_t{64} * block_words; }
  size_t words() const { return size_t{blocks} * block_words; }
  size_t bits() const { return 64 * words(); }
  double most_bytes() const { return static_cast<double>(bits()) / 2; }
  // With few bits, bad luck could double the rate before the capacity is reached.
  size_t least_list_limit() const { return size_t{32} * hashes; }

  bool operator==(const BloomLayout&) const = default;

  uint32_t blocks = 0;
  uint32_t block_words = 0;
  uint8_t hashes = 0;
};

using BloomParameters = FilterParameters<BloomLayout>;

}  // namespace sketch
