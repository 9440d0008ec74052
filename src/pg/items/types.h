// Which SQL types can be items, and of what family. All of this runs inside server().
#pragma once

#include "core/items/family.h"
#include "pg/bridge/server.h"

extern "C" {
#include <access/tupdesc.h>
#include <access/tupmacs.h>
#include <nodes/pg_list.h>
#include <utils/array.h>

// Our own types are known by these addresses. Their names could be anyone's, in any schema.
#pragma GCC visibility push(default)
Datum sketch_out(PG_FUNCTION_ARGS);
Datum sketch_hll_in(PG_FUNCTION_ARGS);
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
  kHll,
  kOtherSketch,
};

struct ItemType {
  Oid declared;
  Oid base;     // Without any domain.
  Oid element;  // Of an array.
  Layout layout;
  Family family;  // Its first code.
  int16 length;
  bool by_value;
  char alignment;
};

// The types that one place in a query has met.
class ItemTypes {
 public:
  explicit ItemTypes(MemoryContext context) : context_(context) {}

  // Raises an error for a type that can't be an item.
  const ItemType& operator[](Oid type);

 private:
  MemoryContext context_;
  List* known_ = NIL;
};

// An anonymous row has its columns' types only in its values.
struct FoundFamily {
  Family family;
  int anonymous_rows;
};

FoundFamily find_family(ItemTypes& types, Oid type, Oid collation, NullableDatum sample);

// Calls visit(element), with NULLs, in storage order. Any error passes straight through.
template <class Visit>
void for_each_element(const ArrayType* array, const ItemType& element, size_t count, Visit visit) {
  const char* next = ARR_DATA_PTR(array);
  const bits8* present = ARR_NULLBITMAP(array);
  for (size_t i = 0; i < count; ++i) {
    if (present != nullptr && (present[i / 8] >> i % 8 & 1) == 0) {
      visit(NullableDatum{0, true});
      continue;
    }
    visit(NullableDatum{fetch_att(next, element.by_value, element.length), false});
    next = att_addlength_pointer(next, element.length, next);
    next = reinterpret_cast<const char*>(att_align_nominal(next, element.alignment));
  }
}

inline size_t element_count(const ArrayType* array) {
  return ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
}

// A row's columns. Without a value, they are all NULL.
struct RowColumns {
  RowColumns(Oid type, NullableDatum row);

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
