// A zone is 256 ranges of a table's pages. One page of the index says where their summaries are.
#pragma once

#include <array>

#include "pg/index/pages.h"

namespace sketch::pg {

// A range, or one of the runs of 16 or 256 ranges that may have a coarser summary.
struct Place {
  static constexpr unsigned kTopLevel = 2;
  static constexpr unsigned kChildren = 16;
  static constexpr unsigned kRanges = kChildren * kChildren;
  static constexpr unsigned kCount = kRanges + kChildren + 1;

  static Place whole_zone() { return {kTopLevel, 0}; }

  unsigned ranges() const { return 1U << 4 * level; }
  unsigned first_range() const { return number * ranges(); }
  unsigned end_range() const { return first_range() + ranges(); }
  Place child(unsigned which) const { return {level - 1, number * kChildren + which}; }
  Place parent() const { return {level + 1, number / kChildren}; }

  unsigned level;
  unsigned number;
};

struct [[gnu::packed, gnu::aligned(4)]] Slot {
  enum class State : uint8 {
    kAbsent,
    // A summary is being made. It is published only if the slot is still so.
    kPending,
    kReady,
    // A summary would not be worth its size.
    kDeclined,
  };

  bool is_ready() const { return state == State::kReady; }
  BlockNumber pages() const { return (bytes + kPagePayload - 1) / kPagePayload; }

  // A range's summary leaves out the pages from `end` on, and any earlier ones that were not
  // all-visible. This is a hash of those holes.
  uint64 holes;
  uint32 stamp;
  // The summary lies on neighbouring pages.
  BlockNumber first_page;
  uint32 bytes;
  uint32 entries;
  uint16 end;
  State state;
  // How much of the grain the times of a row's entry span on average, from 0 to 255.
  uint8 share_of_grain;
};

struct Zone {
  const Slot& operator[](Place place) const { return slots[index_of(place)]; }
  Slot& operator[](Place place) { return slots[index_of(place)]; }

  // A coarser summary goes with any of its parts.
  void drop(Place place) {
    for (; place.level <= Place::kTopLevel; place = place.parent()) {
      (*this)[place] = {};
    }
  }

  static size_t index_of(Place place) {
    constexpr std::array<size_t, 3> kFirstOfLevel = {0, Place::kRanges, Place::kCount - 1};
    return kFirstOfLevel[place.level] + place.number;
  }

  // The planner's idea of how far the first time key reaches.
  int64 earliest = PG_INT64_MAX;
  int64 latest = PG_INT64_MIN;
  uint32 last_stamp = 0;
  std::array<Slot, Place::kCount> slots{};
};

static_assert(sizeof(Zone) <= kPagePayload && std::has_unique_object_representations_v<Zone>);

}  // namespace sketch::pg
