#pragma once

#include "core/info.h"
#include "core/quantiles/quantiles.h"

namespace sketch {

inline auto fields_of(const Info<Quantiles>& info) {
  const size_t used = info.content([](const Quantiles& sketch) { return sketch.buckets().size(); });
  return std::tuple(info.parameter("buckets", &QuantilesParameters::buckets), info.form(),
                    Field("total", info.content(&Quantiles::total)), Field("used", used),
                    info.bytes(),
                    Field("relative_error", info.content(&Quantiles::relative_error)));
}

}  // namespace sketch
