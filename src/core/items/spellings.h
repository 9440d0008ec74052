// A sketch of both char(n) and text may hold one item twice: with its trailing spaces and without.
#pragma once

#include <optional>

#include "core/items/family.h"
#include "core/items/weights.h"

namespace sketch {

struct Spellings {
  // The item as the sketch would take it now.
  Item item;
  std::optional<uint64_t> other_hash;
};

// hash_with_padding() is called only if a sketch of the family `held` may have both.
template <class Hash>
[[gnu::always_inline]] inline Spellings spellings_in(Family held, Item item,
                                                     Hash hash_with_padding) {
  if (held != Family::kMixedText) [[likely]] {
    return {item, std::nullopt};
  }
  const uint64_t padded = hash_with_padding();
  return {item, padded != item.hash ? std::optional(padded) : std::nullopt};
}

inline bool together(bool a, bool b) { return a || b; }
inline int64_t together(int64_t a, int64_t b) { return saturated_sum(a, b); }
inline CountBounds together(const CountBounds& a, const CountBounds& b) { return a + b; }

// Gives ask(sketch, hash) for the spellings together. Throws for an item of another family.
template <class Source, class Ask>
[[gnu::always_inline]] inline auto ask_about(Source& sketch, const Spellings& spellings, Ask ask) {
  sketch.check_item(spellings.item);
  const auto found = ask(sketch, spellings.item.hash);
  return spellings.other_hash ? together(found, ask(sketch, *spellings.other_hash)) : found;
}

}  // namespace sketch
