#pragma once

#include <limits>

#include "core/filter/target.h"
#include "core/items/positions.h"

namespace sketch {

// An item's bits all lie in one block, so a probe of a stored filter reads that block alone. They
// follow from a fingerprint, which is all that a small filter stores.
struct BloomParameters : FilterParameters<BloomParameters> {
  static constexpr Kind kKind{'B', "bloom", 2};
  static constexpr size_t kUsualBlockBits = 4096;

  explicit BloomParameters(double capacity = std::numeric_limits<double>::infinity(),
                           double error_rate = FilterTarget::kDefaultErrorRate);

  static BloomParameters read(Reader& reader, Version version);
  void verify() const;
  void write(Writer& writer) const;

  size_t block_bits() const { return size_t{64} * block_words; }
  size_t words() const { return size_t{blocks} * block_words; }
  size_t bits() const { return 64 * words(); }
  // A filter whose capacity is no more than this is always a list.
  size_t list_limit() const;
  Footprint footprint() const {
    return target.is_unlimited()
               ? kListFootprint
               : Footprint{kListFootprint.bytes_an_item, static_cast<double>(bits()) / 2};
  }

  uint64_t fingerprint_of(uint64_t hash) const { return hash >> (64 - fingerprint_bits); }

  bool operator==(const BloomParameters&) const = default;

  // An unlimited filter has no blocks and no hashes.
  uint32_t blocks = 0;
  uint32_t block_words = 0;
  uint8_t hashes = 0;

 private:
  explicit BloomParameters(const FilterTarget& stored) : FilterParameters(stored) {}
};

}  // namespace sketch
