// The bytes that stand for an item: the same exactly when SQL's = says so, and on every server.
// Stored hashes depend on them, so they never change. See docs/format.md.
#pragma once

#include <string_view>

#include "core/items/canonical.h"
#include "pg/items/types.h"

extern "C" {
#include <datatype/timestamp.h>
}

namespace sketch::pg {

// What SQL compares of a citext, and of an interval.
const char* lowered(MayRaise, std::string_view text);
__int128_t microseconds_in(const Interval& span);

// The result is in the current memory context.
Bytes canonical_bytes(MayRaise raise, ItemTypes& types, const ItemType& type, Datum value);

// Widens a Datum of Representation::kSigned, whose unused high bits may hold anything.
inline int64_t signed_value(Datum value, unsigned unused_bits) {
  return static_cast<int64_t>(value << unused_bits) >> unused_bits;
}

inline unsigned unused_bits_of(const ItemType& type) { return 64 - 8 * type.length; }

}  // namespace sketch::pg
