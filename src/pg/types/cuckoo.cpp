#include "core/cuckoo/cuckoo.h"

#include "core/cuckoo/info.h"
#include "pg/types/filter.h"

namespace sketch::pg::cuckoo_binding {
namespace {

std::optional<int64> copies(Call call, const Stored<Cuckoo>& stored, NullableDatum item) {
  return probe(call, stored, item, [](const auto& filter, uint64_t hash) {
    return static_cast<int64>(filter.copies(hash));
  });
}

void remove_item(Cuckoo& filter, ItemReader& items, Datum value) {
  filter.remove_either(items.look_up(filter.family(), value));
}

NullableDatum remove(Call call, const Stored<Cuckoo>& stored, NullableDatum item) {
  auto& items = call.site<ItemReader>();
  if (item.isnull) {
    return stored.unchanged();
  }
  return changed(stored, [&](Cuckoo& filter) { remove_item(filter, items, item.value); });
}

NullableDatum remove_all(Call call, const Stored<Cuckoo>& stored, NullableDatum array) {
  auto& items = call.site<ArrayReader>();
  if (array.isnull) {
    return stored.unchanged();
  }
  return changed(stored, [&](Cuckoo& filter) {
    items.for_each_in(array.value, [&](Datum item) { remove_item(filter, items, item); });
  });
}

}  // namespace

SKETCH_TYPE(cuckoo, Cuckoo, filter_parameters<CuckooParameters>, accept_valid<Cuckoo>)
SKETCH_FUNCTION(cuckoo_resize, resize<Cuckoo, changed_parameters<CuckooParameters>>)
SKETCH_FUNCTION(cuckoo_contains, contains<Cuckoo>)
SKETCH_FUNCTION(cuckoo_contains_any, contains_any<Cuckoo>)
SKETCH_FUNCTION(cuckoo_copies, copies)
SKETCH_FUNCTION(cuckoo_remove, remove)
SKETCH_FUNCTION(cuckoo_remove_all, remove_all)

const OwnProbe kContainsProbe(sketch_cuckoo_contains, contains_each<Cuckoo>);

}  // namespace sketch::pg::cuckoo_binding
