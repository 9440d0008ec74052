// What the files of the binding of hll share.
#pragma once

#include "core/foreign/systems.h"
#include "core/hll/hll.h"
#include "pg/generic/functions.h"
#include "pg/generic/own_aggregate.h"

namespace sketch::pg {

extern const OwnAggregate hll_count_aggregate;

// [regwidth [, expthresh [, sparseon]]]
hll::StorageOptions storage_options(ParameterList list);
// [log2m [, storage options]]
HllParameters hll_parameters(ParameterList list);

// Refuses, with a hint, a value that is often taken for a sketch.
void refuse_lookalike(Bytes value);
// During a migration, refuses a value of postgresql-hll whose count has changed on import.
void check_count_is_kept(Bytes value, const Hll& imported);

// Adds a literal or a parameter that has no type.
[[gnu::noinline]] void add_untyped_item(Hll& sketch, ItemReader& items, Datum value);
// Adds an item as the system of the sketch's scheme would hash it.
[[gnu::noinline]] void add_foreign_item(Hll& sketch, ItemReader& items, Datum value);

[[gnu::always_inline]] inline void add_item(Hll& sketch, ItemReader& items, Datum value,
                                            uint64_t /*weight*/) {
  if (items.is_untyped()) [[unlikely]] {
    add_untyped_item(sketch, items, value);
  } else if (sketch.needs_whole_items()) [[unlikely]] {
    add_foreign_item(sketch, items, value);
  } else {
    sketch.add(items.read(value));
  }
}

}  // namespace sketch::pg
