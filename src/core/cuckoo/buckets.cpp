#include "core/cuckoo/buckets.h"

#include <array>

namespace sketch::cuckoo {

size_t find_stored(const CuckooParameters& parameters, const Region& table, const Place& place) {
  constexpr size_t kSlots = CuckooParameters::kBucketSlots;
  const unsigned width = parameters.fingerprint_bits;
  for (const size_t bucket : {place.first, place.second}) {
    const size_t offset = bucket * kSlots * width;
    const Bytes bytes = load_bits(table, offset, kSlots * width);
    for (size_t lane = 0; lane < kSlots; ++lane) {
      if (bits_at(bytes, offset % 8 + lane * width, width) == place.fingerprint) {
        return bucket * kSlots + lane;
      }
    }
  }
  return kNoSlot;
}

void Buckets::create(const CuckooParameters& parameters, Bytes stored) {
  slots_ = parameters.slots();
  width_ = parameters.fingerprint_bits;
  lanes_per_bit_ = (1U << 16) / width_ + 1;
  // A bucket starts at a byte or halfway through one.
  const bool fits = kSlots * width_ + 4 <= 64;
  lane_ones_ = lane_starts(fits ? kSlots : 0, width_);
  table_.reserve(parameters.table_bytes() + kPadding);
  append(table_, stored);
  table_.resize(parameters.table_bytes() + kPadding, 0);
}

void Buckets::set_unusual_copies(size_t slot, uint64_t copies) {
  if (copies == 0) {
    put(slot, 0, 1);
    return;
  }
  repeats_.resize(slots_, 0);
  if (copies - 1 >= kCarry) {
    carried_[slot].count = copies - 1;
  }
  repeats_[slot] = std::min<uint64_t>(copies - 1, kCarry);
}

unsigned Buckets::occurrences(const Place& place) const {
  unsigned found = 0;
  for (size_t lane = 0; lane < kSlots; ++lane) {
    found += fingerprint(place.first * kSlots + lane) == place.fingerprint ? 1 : 0;
    found += fingerprint(place.second * kSlots + lane) == place.fingerprint ? 1 : 0;
  }
  return place.first == place.second ? found / 2 : found;
}

// A breadth-first search for a free slot. The path that it finds is a shortest one, so it passes
// through no bucket twice, and the fingerprints along it can each move one step.
size_t Buckets::make_room(const CuckooParameters& parameters, const Place& place) {
  constexpr size_t kMaxBuckets = 2048;
  constexpr size_t kRoots = 2;
  // After the roots come each entry's children, one for each of its slots.
  std::array<uint32_t, kMaxBuckets> tree;  // NOLINT(*-member-init): filled as the search goes
  tree[0] = place.first;
  tree[1] = place.second;
  const auto slot_leading_to = [&](size_t node) {
    return tree[(node - kRoots) / kSlots] * kSlots + (node - kRoots) % kSlots;
  };

  for (size_t node = kRoots; node < kMaxBuckets; ++node) {
    const size_t from = slot_leading_to(node);
    tree[node] = parameters.other_bucket(from / kSlots, fingerprint(from));
    const unsigned lane = matches(tree[node], 0);
    if (lane < kSlots) {
      size_t free = tree[node] * kSlots + lane;
      for (; node >= kRoots; node = (node - kRoots) / kSlots) {
        const size_t moved = slot_leading_to(node);
        put(free, fingerprint(moved), copies(moved));
        free = moved;
      }
      return free;
    }
  }
  return kNoSlot;
}

}  // namespace sketch::cuckoo
