// The bytes that stand for an item: the same exactly when SQL's = says so, and on every server.
// Stored hashes depend on them, so they never change. See docs/format.md.
#pragma once

#include "pg/items/types.h"

namespace sketch::pg {

// In the server. The result is in the current memory context.
Bytes canonical_bytes(ItemTypes& types, const ItemType& type, Datum value);

// A Datum of Layout::kSigned.
inline int64_t signed_value(Datum value, unsigned unused_bits) {
  return static_cast<int64_t>(value << unused_bits) >> unused_bits;
}

inline unsigned unused_bits_of(const ItemType& type) { return 64 - 8 * type.length; }

}  // namespace sketch::pg
