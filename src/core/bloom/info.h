#pragma once

#include "core/bloom/bloom.h"
#include "core/filter/info.h"

namespace sketch {

inline auto fields_of(const FilterInfo<Bloom>& info) {
  const Bloom::Load load = info.content(&Bloom::load);
  const auto items = static_cast<uint64_t>(load.items);
  const bool is_countable = !info.content(&Bloom::is_intersected);
  return std::tuple(info.capacity(), info.error_rate(), info.family(), info.form(),
                    Field("items", is_countable ? std::optional(items) : std::nullopt),
                    info.bytes(), Field("current_error_rate", load.error_rate),
                    info.room_with(items), info.limit("bits", &BloomParameters::bits),
                    info.limit("hashes", &BloomParameters::hashes));
}

}  // namespace sketch
