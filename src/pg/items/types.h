// Which SQL types can be items, and how their values are represented.
#pragma once

#include "core/items/family.h"
#include "pg/bridge/server.h"

extern "C" {
#include <nodes/pg_list.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

// How a value is found in its Datum.
enum class Representation {
  kSigned,
  kUnsigned,
  kFloat,
  kNumeric,
  kText,
  kPaddedText,
  kCstring,
  kEnum,
  kCitext,
  kBytea,
  kFixedBytes,
  kInterval,
  kInet,
  kJsonb,
  kArray,
  kComposite,
  kRange,
  kMultirange,
  kHash,
  kSketch,
};

struct ItemType {
  bool has_bounds() const {
    return representation == Representation::kRange ||
           representation == Representation::kMultirange;
  }

  Oid declared;
  Oid base;     // Without any domain.
  Oid element;  // Of an array, a range or a multirange.
  Representation representation;
  Family family;  // Its first code.
  int16 length;
  bool by_value;
  char alignment;
  Oid output;  // Its output function.
};

// Widens a Datum of Representation::kFloat.
inline double float_value(const ItemType& type, Datum value) {
  return type.length == sizeof(float) ? DatumGetFloat4(value) : DatumGetFloat8(value);
}

// The types that one place in a query has met.
class ItemTypes {
 public:
  explicit ItemTypes(MemoryContext context) : context_(context) {}

  // Raises an error for a type that can't be an item.
  const ItemType& find(MayRaise raise, Oid type);

 private:
  MemoryContext context_;
  List* known_ = NIL;
};

// True if find() knows the type. It says nothing of the type's members.
bool is_readable(MayRaise raise, Oid type);

}  // namespace sketch::pg
