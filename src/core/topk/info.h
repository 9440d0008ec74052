#pragma once

#include "core/info.h"
#include "core/topk/topk.h"

namespace sketch {

inline auto fields_of(const Info<Topk>& info) {
  return std::tuple(info.parameter("k", &TopkParameters::k),
                    info.parameter("capacity", &TopkParameters::capacity), info.family(),
                    info.form(), Field("items", info.content(&Topk::size)),
                    Field("total", info.content(&Topk::total)), info.bytes(),
                    Field("max_error", info.content(&Topk::max_error)));
}

}  // namespace sketch
