// The bytes that a sample keeps of an item.
#pragma once

#include "core/items/family.h"

namespace sketch::sample {

// The usual keys are kept as their canonical bytes, which give both their hash and their text. Any
// other item is kept as its label, beside its hash.
constexpr bool is_kept_canonical(Family family) {
  return family == Family::kNumber || family == Family::kUuid || is_text(family);
}

// The item's label. It is in the kept bytes, or else in the buffer.
Bytes label_of(Family family, Bytes kept, Phrase& buffer);

// Refuses bytes that would give no label, or one with a zero byte.
void verify_item(Family family, Bytes kept);

}  // namespace sketch::sample
