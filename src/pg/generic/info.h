#pragma once

#include "core/info.h"
#include "pg/bridge/rows.h"
#include "pg/generic/stored.h"

namespace sketch::pg {

// T_info(sketch)
template <Sketch T>
NullableDatum info(Call call, const Stored<T>& stored) {
  const std::optional<T> sketch = stored.load();
  return std::apply([&](const auto&... fields) { return make_row(call, fields.value...); },
                    fields_of(Info<T>(sketch, stored.bytes().size())));
}

}  // namespace sketch::pg
