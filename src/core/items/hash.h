// The hashes of items. Stored values depend on them, so they never change.
#pragma once

#define XXH_INLINE_ALL
// This makes it read with memcpy. Its own choice for GCC would break the rules of aliasing.
#define XXH_FORCE_MEMORY_ACCESS 0
#include <xxhash.h>

// XXH3 became stable in 0.8. Earlier releases give other hashes for short and long items.
#if XXH_VERSION_NUMBER < 800
#error "sketch needs xxHash 0.8 or later"
#endif

#include <cstdint>

#include "core/format/bytes.h"

namespace sketch {

inline uint64_t hash_bytes(Bytes canonical) {
  return XXH3_64bits(canonical.data(), canonical.size());
}

// xxHash reads the number in halves. In a loop of vector code, GCC 16.2 extends the sign into the
// upper half of a signed number, so the bits are copied to an unsigned one first.
[[gnu::flatten]] inline uint64_t hash_integer(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return XXH3_64bits(&bits, sizeof bits);
}

}  // namespace sketch
