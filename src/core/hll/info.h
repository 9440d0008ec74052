#pragma once

#include "core/hll/hll.h"
#include "core/info.h"

namespace sketch {

inline auto fields_of(const Info<Hll>& info) {
  const hll::Estimate estimate = info.content(&Hll::estimate);
  const bool is_exact = estimate.is_listed && estimate.items == estimate.at_least;
  const char* scheme = info.content(Hll::name_of_hashes);
  return std::tuple(
      info.parameter("log2m", &HllParameters::log2m), info.family(),
      Field("scheme", scheme != nullptr ? std::optional(scheme) : std::nullopt), info.form(),
      Field("cardinality", estimate.whole()), info.bytes(),
      Field("standard_error", is_exact ? 0 : estimate.deviation / std::max(estimate.items, 1.0)),
      Field("highest_rank_only", info.content(&Hll::resolution).highest_rank_only));
}

}  // namespace sketch
