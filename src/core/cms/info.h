#pragma once

#include "core/cms/cms.h"
#include "core/info.h"

namespace sketch {

inline auto fields_of(const Info<Cms>& info) {
  return std::tuple(info.parameter("epsilon", &CmsParameters::epsilon),
                    info.parameter("delta", &CmsParameters::delta),
                    info.parameter("k", &CmsParameters::k),
                    info.parameter("width", &CmsParameters::width),
                    info.parameter("depth", &CmsParameters::depth), info.family(), info.form(),
                    Field("total", info.content(&Cms::total)),
                    Field("candidates", info.content(&Cms::candidates)), info.bytes(),
                    Field("max_error", info.content(&Cms::max_error)));
}

}  // namespace sketch
