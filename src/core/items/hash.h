// The hashes of items. Stored values depend on them, so they never change.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

// XXH3 was not final until then: earlier releases give other hashes for short and long items.
#if XXH_VERSION_NUMBER < 800
#error "sketch needs xxHash 0.8 or later"
#endif

#include <cstdint>

#include "core/format/bytes.h"

namespace sketch {

uint64_t hash_bytes(Bytes canonical);

[[gnu::flatten]] inline uint64_t hash_integer(int64_t value) {
  return XXH3_64bits(&value, sizeof value);
}

}  // namespace sketch
