#include "pg/items/reader.h"

extern "C" {
#include <access/htup_details.h>
#include <utils/memutils.h>
}

namespace sketch::pg {

ItemReader::ItemReader(Call call, Argument argument)
    : collation_(call.info()->fncollation),
      types_(context_of(call.site_arena())),
      type_(find_type(call, argument)),
      printer_(type_),
      site_arena_(call.site_arena()) {
  if (type_.layout == Layout::kHll && argument == kItemOrHll) {
    path_ = Path::kHll;
    return;
  }
  const FoundFamily found = server([&] {
    return find_family(types_, type_.declared, collation_, {0, true});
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

const ItemType& ItemReader::find_type(Call call, Argument argument) {
  const Oid declared = call.type_of(1);
  return *server(
      [&] { return &types_[argument == kArrayOfItems ? types_[declared].element : declared]; });
}

Item ItemReader::read_other(Datum value) {
  if (type_.layout == Layout::kFixedBytes) {
    return {family_, hash_bytes(bytes_of(DatumGetPointer(value), type_.length))};
  }
  if (scratch_ == nullptr) {
    scratch_ = create_child_arena(site_arena_);
  }
  server([&] {
    MemoryContextReset(context_of(scratch_));
    MemoryContext caller = MemoryContextSwitchTo(context_of(scratch_));
    if (has_anonymous_rows_) {
      find_family_of(value);
    }
    canonical_ = canonical_bytes(types_, type_, value);
    MemoryContextSwitchTo(caller);
  });
  return {family_, hash_bytes(canonical_)};
}

void ItemReader::find_family_of(Datum value) {
  const int32 typmod =
      type_.layout == Layout::kRow ? HeapTupleHeaderGetTypMod(DatumGetHeapTupleHeader(value)) : -1;
  if (typmod >= 0 && typmod == row_typmod_) {
    return;
  }
  const FoundFamily found = find_family(types_, type_.declared, collation_, {value, false});
  family_ = found.family;
  // A row's typmod says nothing of the rows within it.
  row_typmod_ = found.anonymous_rows == 1 ? typmod : -1;
}

}  // namespace sketch::pg
