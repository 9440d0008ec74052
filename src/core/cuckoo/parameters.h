#pragma once

#include <algorithm>
#include <limits>

#include "core/filter/target.h"
#include "core/format/bits.h"
#include "core/items/positions.h"

namespace sketch {

// An item has a fingerprint, and two buckets of which either gives the other. Its key is the
// fingerprint with the lower bucket: all that the filter can tell of it, wherever it is placed.
//
// An unlimited filter has no buckets. Its keys are the top bits of the hashes.
struct CuckooParameters : FilterParameters<CuckooParameters> {
  static constexpr Kind kKind{'C', "cuckoo", 2};
  static constexpr size_t kBucketSlots = 4;

  explicit CuckooParameters(double capacity = std::numeric_limits<double>::infinity(),
                            double error_rate = FilterTarget::kDefaultErrorRate);

  static CuckooParameters read(Reader& reader, Version version);
  void verify() const;
  void write(Writer& writer) const;

  size_t slots() const { return kBucketSlots * buckets; }
  size_t table_bytes() const { return bytes_for(slots() * fingerprint_bits); }
  unsigned key_bits() const { return (buckets > 0 ? width_of(buckets - 1) : 0) + fingerprint_bits; }
  unsigned slot_bits() const { return width_of(slots() - 1); }
  size_t list_limit() const;
  Footprint footprint() const {
    return target.is_unlimited() ? kListFootprint
                                 : Footprint{kListFootprint.bytes_an_item,
                                             static_cast<double>(4 * table_bytes() + slots())};
  }
  double error_rate_with(size_t keys) const;

  // Reflecting a bucket about an offset twice gives it back, whatever the number of buckets.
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
      return {hash >> (64 - fingerprint_bits), 0, 0};
    }
    return place_at(reduce(hash, buckets), 1 + reduce(hash * buckets, fingerprints()));
  }
  Place place_of_key(uint64_t key) const {
    return place_at(key >> fingerprint_bits, low_bits(key, fingerprint_bits));
  }
  uint64_t key_of(const Place& place) const {
    return uint64_t{std::min(place.first, place.second)} << fingerprint_bits | place.fingerprint;
  }

  uint64_t fingerprints() const { return (uint64_t{1} << fingerprint_bits) - 1; }

  bool operator==(const CuckooParameters&) const = default;

  uint32_t buckets = 0;

 private:
  explicit CuckooParameters(const FilterTarget& stored) : FilterParameters(stored) {}
};

}  // namespace sketch
