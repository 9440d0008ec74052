// The dense form of a cuckoo filter: packed fingerprints, and how many copies each slot holds.
#pragma once

#include "core/base/table.h"
#include "core/cuckoo/layout.h"

namespace sketch::cuckoo {

using Place = CuckooParameters::Place;

constexpr size_t kNoSlot = ~size_t{0};

// The first slot with this fingerprint in either bucket of a packed table.
size_t find_stored(const CuckooParameters& parameters, const Region& table, const Place& place);

class Buckets {
 public:
  explicit Buckets(Arena* arena) : table_(arena), repeats_(arena), carried_(arena) {}

  bool exists() const { return !table_.empty(); }
  // It copies a stored table. If `stored` has no bytes, every slot starts free.
  void create(const CuckooParameters& parameters, Bytes stored);
  Bytes packed() const { return Bytes(table_).first(table_.size() - kPadding); }

  uint64_t fingerprint(size_t slot) const { return low_bits(window(slot), width_); }

  uint64_t copies(size_t slot) const {
    const uint8_t repeats = repeats_.empty() ? 0 : repeats_[slot];
    return 1 + repeats % kCarry + (repeats >= kCarry ? carried_.find(slot)->count : 0);
  }

  // With no copies, the slot is free.
  void set_copies(size_t slot, uint64_t copies) {
    if (copies - 1 < kCarry && !repeats_.empty()) [[likely]] {
      repeats_[slot] = copies - 1;
    } else if (copies != 1) {
      set_unusual_copies(slot, copies);
    }
  }

  void add_copies(size_t slot, uint64_t more) {
    if (!repeats_.empty() && repeats_[slot] % kCarry + more < kCarry) [[likely]] {
      repeats_[slot] += more;
    } else {
      set_copies(slot, copies(slot) + more);
    }
  }

  // Calls visit(slot, copies) for each slot with more than one.
  template <class Visit>
  void for_each_repeated(Visit visit) const {
    // Gathering 64 tests into a word spares a branch that can't be predicted for each.
    for (size_t first = 0; first < repeats_.size(); first += 64) {
      poll_at(first / 64);
      uint64_t repeated = 0;
      for (size_t i = 0; i < std::min<size_t>(repeats_.size() - first, 64); ++i) {
        repeated |= static_cast<uint64_t>(repeats_[first + i] != 0) << i;
      }
      for_each_one(repeated, [&](unsigned i) { visit(first + i, copies(first + i)); });
    }
  }

  // Unless it is inlined, GCC finds that the call has no effect and drops it.
  [[gnu::always_inline]] void prefetch(const Place& place) const {
    for (const size_t bucket : {place.first, place.second}) {
      // The word that will be read may lie in two cache lines, so both of its ends are fetched.
      const uint8_t* word = &table_[bucket * kSlots * width_ / 8];
      __builtin_prefetch(word);
      __builtin_prefetch(word + sizeof(uint64_t) - 1);
      if (!repeats_.empty()) {
        __builtin_prefetch(&repeats_[bucket * kSlots]);
      }
    }
  }

  size_t find(const Place& place) const {
    const unsigned in_first = matches(place.first, place.fingerprint);
    const unsigned in_second = matches(place.second, place.fingerprint);
    const size_t slot =
        in_first < kSlots ? place.first * kSlots + in_first : place.second * kSlots + in_second;
    return std::min(in_first, in_second) < kSlots ? slot : kNoSlot;
  }

  // A probe needs no slot number, so it can compare both buckets with no branch that would wait for
  // memory.
  bool has(const Place& place) const {
    if (lane_ones_ == 0) [[unlikely]] {
      return find(place) != kNoSlot;
    }
    return (equal_slots(place.first, place.fingerprint) |
            equal_slots(place.second, place.fingerprint)) != 0;
  }

  // These two check a table that came from outside.
  unsigned occurrences(const Place& place) const;
  bool is_padded_with_zeros() const { return window(slots_) == 0; }

  // Places a new fingerprint, moving others if it must. If there is no room, nothing has moved.
  bool insert(const CuckooParameters& parameters, const Place& place, uint64_t copies) {
    size_t slot = find({0, place.first, place.second});
    if (slot != kNoSlot && copies == 1) [[likely]] {
      set_fingerprint(slot, place.fingerprint);  // A free slot has no repeats.
      return true;
    }
    if (slot == kNoSlot) [[unlikely]] {
      slot = make_room(parameters, place);
      if (slot == kNoSlot) {
        return false;
      }
    }
    put(slot, place.fingerprint, copies);
    return true;
  }

 private:
  static constexpr size_t kSlots = CuckooParameters::kBucketSlots;
  // The padding lets a whole word be read or written at the last slot.
  static constexpr size_t kPadding = sizeof(uint64_t);
  static constexpr uint8_t kCarry = 128;

  uint64_t window(size_t slot) const {
    return load_as<uint64_t>(&table_[slot * width_ / 8]) >> slot * width_ % 8;
  }

  uint64_t equal_slots(size_t bucket, uint64_t wanted) const {
    return equal_lanes(window(bucket * kSlots), wanted, lane_ones_, width_);
  }

  // The first of a bucket's slots that has this fingerprint; kSlots or more if none does.
  unsigned matches(size_t bucket, uint64_t wanted) const {
    if (lane_ones_ == 0) [[unlikely]] {
      unsigned lane = 0;
      while (lane < kSlots && fingerprint(bucket * kSlots + lane) != wanted) {
        ++lane;
      }
      return lane;
    }
    return std::countr_zero(equal_slots(bucket, wanted)) * lanes_per_bit_ >> 16;
  }

  void set_fingerprint(size_t slot, uint64_t value) {
    uint8_t* bytes = &table_[slot * width_ / 8];
    const uint64_t word = load_as<uint64_t>(bytes) ^ (fingerprint(slot) ^ value)
                                                         << slot * width_ % 8;
    std::memcpy(bytes, &word, sizeof word);
  }

  void put(size_t slot, uint64_t value, uint64_t copies) {
    set_fingerprint(slot, value);
    set_copies(slot, copies);
  }

  void set_unusual_copies(size_t slot, uint64_t copies);
  size_t make_room(const CuckooParameters& parameters, const Place& place);

  Vector<uint8_t> table_;
  // Copies beyond the first, once there are any. A byte's top bit says that there are more in
  // carried_, so even a frequent item seldom needs that table.
  Vector<uint8_t> repeats_;
  Table<Counted> carried_;
  size_t slots_ = 0;
  // The low bit of each slot of a bucket, or 0 if a bucket doesn't fit in a window.
  uint64_t lane_ones_ = 0;
  // This is 2^16 / width_, so that a multiplication and a shift can replace a division.
  unsigned lanes_per_bit_ = 0;
  unsigned width_ = 0;
};

}  // namespace sketch::cuckoo
