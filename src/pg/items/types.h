// Which SQL types can be items, and of what family.
#pragma once

#include <span>

#include "core/items/family.h"
#include "pg/bridge/server.h"

extern "C" {
#include <access/tupdesc.h>
#include <nodes/pg_list.h>
#include <utils/array.h>
#include <utils/lsyscache.h>
#include <utils/rangetypes.h>
#include <utils/typcache.h>

// Our own types are known by these addresses. Their names could be anyone's, in any schema.
#pragma GCC visibility push(default)
Datum sketch_out(PG_FUNCTION_ARGS);
Datum sketch_hll_hashval_in(PG_FUNCTION_ARGS);
#pragma GCC visibility pop
}

namespace sketch::pg {

// How a value is found in its Datum.
enum class Layout {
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
  kRow,
  kRange,
  kMultirange,
  kSketch,
};

struct ItemType {
  Oid declared;
  Oid base;     // Without any domain.
  Oid element;  // Of an array, a range or a multirange.
  Layout layout;
  Family family;  // Its first code.
  int16 length;
  bool by_value;
  char alignment;
  Oid output;  // Its output function.
};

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

// True for any of our six types, or a domain over one.
bool is_sketch(MayRaise raise, Oid type);

// The C function behind a type's input or output.
PGFunction io_function(MayRaise, Oid type, IOFuncSelector which);

// The elements of an array in storage order, with its NULLs. Only starting can raise an error.
class Elements {
 public:
  Elements() = default;
  Elements(MayRaise, ArrayType* array, const ItemType& element);

  template <class Visit>
  void for_each(Visit visit) const {
    for (NullableDatum next{}; array_iterate(iterator_, &next.value, &next.isnull);) {
      visit(next);
    }
  }

 private:
  ArrayIterator iterator_ = nullptr;
};

struct RangeParts {
  RangeParts(MayRaise, const RangeType* range);

  RangeBound lower{};
  RangeBound upper{};
  bool is_empty = false;
};

std::span<RangeType*> ranges_of(MayRaise, Datum multirange);

// A row's columns. Without a value, they are all NULL.
struct RowColumns {
  RowColumns(MayRaise, Oid type, NullableDatum row);

  // Calls visit(attribute, column) for each that hasn't been dropped, and ends the row's use.
  template <class Visit>
  void for_each(Visit visit) const {
    for (int i = 0; i < descriptor->natts; ++i) {
      if (const FormData_pg_attribute* column = TupleDescAttr(descriptor, i);
          !column->attisdropped) {
        visit(*column,
              values == nullptr ? NullableDatum{0, true} : NullableDatum{values[i], nulls[i]});
      }
    }
    ReleaseTupleDesc(descriptor);
  }

  TupleDesc descriptor;
  Datum* values = nullptr;
  bool* nulls = nullptr;
};

}  // namespace sketch::pg
