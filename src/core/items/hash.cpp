#include "core/items/hash.h"

namespace sketch {

[[gnu::flatten]] uint64_t hash_bytes(Bytes canonical) {
  return XXH3_64bits(canonical.data(), canonical.size());
}

}  // namespace sketch
