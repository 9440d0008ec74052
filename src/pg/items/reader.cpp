#include "pg/items/reader.h"

extern "C" {
#include <access/htup_details.h>
#include <utils/memutils.h>
}

namespace sketch::pg {

namespace {

Oid element_type_of(Oid array_type) {
  return server([&] { return get_base_element_type(array_type); });
}

}  // namespace

ItemReader::ItemReader(Arena* arena, Oid type, Oid collation)
    : collation_(collation),
      types_(context_of(arena)),
      type_(*server([&](MayRaise raise) { return &types_.find(raise, type); })),
      printer_(type_),
      arena_(arena) {
  const FoundFamily found = server([&](MayRaise raise) {
    return find_family(raise, types_, type_.declared, collation_, {0, true});
  });
  family_ = found.family;
  has_anonymous_rows_ = found.anonymous_rows > 0;
  if (family_ == Family::kHashval) {
    path_ = Path::kHashed;
  } else if (type_.layout == Layout::kSigned) {
    path_ = Path::kInteger;
    unused_bits_ = unused_bits_of(type_);
  } else if (type_.layout == Layout::kBytea ||
             (type_.layout == Layout::kText && database_text_is_canonical())) {
    path_ = Path::kVarlena;
  }
}

ArrayReader::ArrayReader(Call call)
    : ItemReader(call.site_arena(), element_type_of(call.type_of(1)), call.info()->fncollation) {}

Item ItemReader::read_other(Datum value) {
  if (type_.layout == Layout::kFixedBytes) {
    return {family_, hash_bytes(bytes_of(DatumGetPointer(value), type_.length))};
  }
  if (scratch_ == nullptr) {
    scratch_ = create_child_arena(arena_);
  }
  server([&](MayRaise raise) {
    MemoryContextReset(context_of(scratch_));
    MemoryContext caller = MemoryContextSwitchTo(context_of(scratch_));
    if (has_anonymous_rows_) {
      find_family_of(raise, value);
    }
    canonical_ = canonical_bytes(raise, types_, type_, value);
    MemoryContextSwitchTo(caller);
  });
  return {family_, hash_bytes(canonical_)};
}

void ItemReader::find_family_of(MayRaise raise, Datum value) {
  const int32 typmod =
      type_.layout == Layout::kRow ? HeapTupleHeaderGetTypMod(DatumGetHeapTupleHeader(value)) : -1;
  if (typmod >= 0 && typmod == row_typmod_) {
    return;
  }
  const FoundFamily found = find_family(raise, types_, type_.declared, collation_, {value, false});
  family_ = found.family;
  // A row's typmod says nothing of the rows within it.
  row_typmod_ = found.anonymous_rows == 1 ? typmod : -1;
}

}  // namespace sketch::pg
