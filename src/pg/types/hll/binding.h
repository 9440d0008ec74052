// What the files of the binding of hll share.
#pragma once

#include "core/foreign/systems.h"
#include "core/hll/hll.h"
#include "pg/generic/functions.h"

namespace sketch::pg {

// [regwidth [, expthresh [, sparseon]]]
hll::StorageOptions storage_options(ParameterList list);
// [log2m [, storage options]]
HllParameters hll_parameters(ParameterList list);

// Adds an item as the system of the sketch's scheme would hash it.
[[gnu::noinline]] void add_foreign_item(Hll& sketch, ItemReader& items, Datum value);

[[gnu::always_inline]] inline void add_item(Hll& sketch, ItemReader& items, Datum value,
                                            uint64_t /*weight*/) {
  if (sketch.scheme() == hll::Scheme::kOwn) [[likely]] {
    sketch.add(items.read(value));
  } else {
    add_foreign_item(sketch, items, value);
  }
}

}  // namespace sketch::pg
