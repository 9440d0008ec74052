// The members of arrays, ranges, composites and jsonb containers.
#pragma once

#include <span>
#include <string_view>

#include "pg/items/types.h"

extern "C" {
#include <access/tupdesc.h>
#include <utils/array.h>
#include <utils/jsonb.h>
#include <utils/rangetypes.h>
}

namespace sketch::pg {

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

// A composite's fields. Without a value, they are all NULL.
struct CompositeFields {
  CompositeFields(MayRaise, Oid type, NullableDatum composite);

  // Calls visit(attribute, field) for each that hasn't been dropped, and ends the composite's use.
  template <class Visit>
  void for_each(Visit visit) const {
    for (int i = 0; i < descriptor->natts; ++i) {
      if (const FormData_pg_attribute* field = TupleDescAttr(descriptor, i); !field->attisdropped) {
        visit(*field,
              values == nullptr ? NullableDatum{0, true} : NullableDatum{values[i], nulls[i]});
      }
    }
    ReleaseTupleDesc(descriptor);
  }

  TupleDesc descriptor;
  Datum* values = nullptr;
  bool* nulls = nullptr;
};

template <class Visit>
void for_each_element(MayRaise, JsonbContainer* array, Visit visit) {
  JsonbIterator* iterator = JsonbIteratorInit(array);
  JsonbValue element;
  JsonbIteratorNext(&iterator, &element, true);
  while (JsonbIteratorNext(&iterator, &element, true) == WJB_ELEM) {
    visit(element);
  }
}

struct JsonPair {
  std::string_view utf8_key;
  JsonbValue key;
  JsonbValue value;
};

// In order of their keys' UTF-8, since the stored order depends on the database's encoding.
std::span<JsonPair> pairs_of(MayRaise raise, JsonbContainer* object);

}  // namespace sketch::pg
