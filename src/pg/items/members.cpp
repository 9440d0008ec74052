#include "pg/items/members.h"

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

}  // namespace sketch::pg
