#pragma once

#include "core/cuckoo/cuckoo.h"
#include "core/filter/info.h"

namespace sketch {

inline auto fields_of(const FilterInfo<Cuckoo>& info) {
  const uint64_t items = info.content(&Cuckoo::keys);
  const double rate = info.content([&](auto& f) { return f.parameters().error_rate_with(items); });
  return std::tuple(info.capacity(), info.error_rate(), info.family(), info.form(),
                    Field("items", items), Field("copies", info.content(&Cuckoo::total)),
                    info.bytes(), Field("current_error_rate", rate), info.room_with(items),
                    info.limit("slots", &CuckooParameters::slots),
                    info.parameter("fingerprint_bits", &CuckooParameters::fingerprint_bits));
}

}  // namespace sketch
