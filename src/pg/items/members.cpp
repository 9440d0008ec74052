#include "pg/items/members.h"

#include <algorithm>

#include "pg/bridge/datum.h"

extern "C" {
#include <access/htup_details.h>
#include <utils/multirangetypes.h>
#include <utils/typcache.h>
}

namespace sketch::pg {

Elements::Elements(MayRaise, ArrayType* array, const ItemType& element) {
  ArrayMetaState storage{};
  storage.element_type = ARR_ELEMTYPE(array);
  storage.typlen = element.length;
  storage.typbyval = element.by_value;
  storage.typalign = element.alignment;
  iterator_ = array_create_iterator(array, 0, &storage);
}

RangeParts::RangeParts(MayRaise, const RangeType* range) {
  range_deserialize(lookup_type_cache(RangeTypeGetOid(range), TYPECACHE_RANGE_INFO), range, &lower,
                    &upper, &is_empty);
}

std::span<RangeType*> ranges_of(MayRaise, Datum multirange) {
  const MultirangeType* value = DatumGetMultirangeTypeP(multirange);
  const TypeCacheEntry* type =
      lookup_type_cache(MultirangeTypeGetOid(value), TYPECACHE_MULTIRANGE_INFO);
  int32 count = 0;
  RangeType** ranges = nullptr;
  multirange_deserialize(type->rngtype, value, &count, &ranges);
  return {ranges, static_cast<size_t>(count)};
}

CompositeFields::CompositeFields(MayRaise, Oid type, NullableDatum composite) {
  if (composite.isnull) {
    descriptor = lookup_rowtype_tupdesc(type, -1);
    return;
  }
  HeapTupleData tuple{};
  tuple.t_data = DatumGetHeapTupleHeader(composite.value);
  tuple.t_len = HeapTupleHeaderGetDatumLength(tuple.t_data);
  descriptor = lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(tuple.t_data),
                                      HeapTupleHeaderGetTypMod(tuple.t_data));
  values = static_cast<Datum*>(palloc(descriptor->natts * sizeof(Datum)));
  nulls = static_cast<bool*>(palloc(descriptor->natts * sizeof(bool)));
  heap_deform_tuple(&tuple, descriptor, values, nulls);
}

std::span<JsonPair> pairs_of(MayRaise raise, JsonbContainer* object) {
  const size_t size = JsonContainerSize(object);
  const std::span pairs(static_cast<JsonPair*>(palloc(size * sizeof(JsonPair))), size);
  JsonbIterator* iterator = JsonbIteratorInit(object);
  JsonbValue start;
  JsonbIteratorNext(&iterator, &start, true);
  for (JsonPair& pair : pairs) {
    JsonbIteratorNext(&iterator, &pair.key, true);
    JsonbIteratorNext(&iterator, &pair.value, true);
    pair.utf8_key = text_of(to_utf8(raise, pair.key.val.string.val, pair.key.val.string.len));
  }
  std::sort(pairs.begin(), pairs.end(),
            [](const auto& a, const auto& b) { return a.utf8_key < b.utf8_key; });
  return pairs;
}

}  // namespace sketch::pg
