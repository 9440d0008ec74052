#pragma once

#include <algorithm>

#include "core/filter/parameters.h"
#include "core/format/bits.h"
#include "core/items/positions.h"

namespace sketch {

// An item has a fingerprint, and two buckets of which either gives the other. Its key is the
// fingerprint with the lower bucket: all that the filter can tell of it, wherever it is placed.
//
// A filter with no capacity has no buckets. Its keys are the top bits of the hashes.
struct CuckooLayout : FilterLayout {
  static constexpr Kind kKind{'C', "cuckoo", 2};
  static constexpr bool kCountsRepeats = true;
  static constexpr size_t kBucketSlots = 4;

  void choose_sizes();
  void read_sizes(Reader& reader);
  void write_sizes(Writer& writer) const { writer.varint(buckets); }
  double rate_at_capacity() const { return error_rate_with(target.capacity); }

  size_t slots() const { return kBucketSlots * buckets; }
  size_t table_bytes() const { return bytes_for(slots() * fingerprint_bits); }
  unsigned key_bits() const { return (buckets > 0 ? width_of(buckets - 1) : 0) + fingerprint_bits; }
  unsigned slot_bits() const { return width_of(slots() - 1); }
  size_t bits() const { return 8 * table_bytes(); }
  double most_bytes() const { return static_cast<double>(4 * table_bytes() + slots()); }
  // A tiny table often can't place its items, so a list may always grow to this length.
  static size_t least_list_limit() { return 64; }

  // How many places an item's hash can lead to.
  uint128 places() const {
    return buckets == 0 ? uint128{1} << fingerprint_bits : uint128{buckets} * fingerprints();
  }
  double error_rate_with(size_t keys) const;

  // The other bucket is (offset - bucket) mod buckets, so applying this twice gives the first
  // again.
  size_t other_bucket(size_t bucket, uint64_t fingerprint) const {
    const size_t offset = Positions(fingerprint).next(buckets);
    return offset - bucket + (offset < bucket ? buckets : 0);
  }

  struct Place {
    uint64_t fingerprint;  // In a table it is never 0, which marks a free slot.
    uint32_t first;
    uint32_t second;
  };

  Place place_at(size_t bucket, uint64_t fingerprint) const {
    return {fingerprint, static_cast<uint32_t>(bucket),
            static_cast<uint32_t>(other_bucket(bucket, fingerprint))};
  }
  Place place_of_hash(uint64_t hash) const {
    if (buckets == 0) {
      return {top_bits_of(hash), 0, 0};
    }
    return place_at(reduce(hash, buckets), 1 + reduce(hash * buckets, fingerprints()));
  }
  // Refuses a stored key that no item has.
  [[gnu::always_inline]] Place place_of_key(uint64_t key) const {
    const Place place = place_at(key >> fingerprint_bits, low_bits(key, fingerprint_bits));
    require(buckets == 0 ||
                (place.first <= place.second && place.second < buckets && place.fingerprint != 0),
            "It lists a fingerprint that no item has.");
    return place;
  }
  uint64_t key_of(const Place& place) const {
    return uint64_t{std::min(place.first, place.second)} << fingerprint_bits | place.fingerprint;
  }

  uint64_t fingerprints() const { return (uint64_t{1} << fingerprint_bits) - 1; }

  bool operator==(const CuckooLayout&) const = default;

  uint32_t buckets = 0;
};

using CuckooParameters = FilterParameters<CuckooLayout>;

}  // namespace sketch
