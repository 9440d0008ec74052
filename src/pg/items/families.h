// The family of an SQL type, which for an array, a range or a composite follows from its members.
#pragma once

#include "pg/items/types.h"

extern "C" {
#include <utils/typcache.h>
}

namespace sketch::pg {

// The family of an anonymous composite is known only from a value, so those composites are counted.
struct FoundFamily {
  Family family;
  int anonymous_composites;
  // Each named composite type within the item, as a CompositeVersion.
  List* named_composites;
};

// ALTER TYPE can change the fields of a named composite between two calls from one place.
struct CompositeVersion {
  bool is_current() const { return type->tupDesc_identifier == identifier; }

  const TypeCacheEntry* type;
  uint64 identifier;
};

FoundFamily find_family(MayRaise raise, ItemTypes& types, Oid type, Oid collation,
                        NullableDatum sample);

// True if no value of the type can be refused as an item. It raises no error for one that can.
bool is_always_an_item(MayRaise raise, Oid type, Oid collation);

// Refuses a type whose items can change while their rows stay the same, which no index would
// notice.
void check_hash_is_lasting(MayRaise raise, Oid type);

}  // namespace sketch::pg
