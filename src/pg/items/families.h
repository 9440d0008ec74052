// The family of an SQL type, which for an array, a range or a row follows from its members.
#pragma once

#include "pg/items/types.h"

extern "C" {
#include <utils/typcache.h>
}

namespace sketch::pg {

// The family of an anonymous row is known only from a value, so those rows are counted.
struct FoundFamily {
  Family family;
  int anonymous_rows;
  // Each named row type within the item, as a RowVersion.
  List* named_rows;
};

// ALTER TYPE can change the columns of a named row between two calls from one place.
struct RowVersion {
  bool is_current() const { return type->tupDesc_identifier == identifier; }

  const TypeCacheEntry* type;
  uint64 identifier;
};

FoundFamily find_family(MayRaise raise, ItemTypes& types, Oid type, Oid collation,
                        NullableDatum sample);

// True if no value of the type can be refused as an item. It raises no error for one that can.
bool is_always_an_item(MayRaise raise, Oid type, Oid collation);

}  // namespace sketch::pg
