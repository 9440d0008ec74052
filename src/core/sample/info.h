#pragma once

#include "core/info.h"
#include "core/sample/sample.h"

namespace sketch {

inline auto fields_of(const Info<Sample>& info) {
  const double error =
      info.content([](const Sample& each) { return each.rate().standard_error(each.size()); });
  return std::tuple(info.parameter("k", &SampleParameters::k), info.family(), info.form(),
                    Field("items", info.content(&Sample::size)), info.bytes(),
                    Field("standard_error", error));
}

}  // namespace sketch
