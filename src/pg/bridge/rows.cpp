#include "pg/bridge/rows.h"

extern "C" {
#include <funcapi.h>
#include <miscadmin.h>
#include <utils/array.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

RowShape::RowShape(Call call)
    : descriptor_(server([&] {
        TupleDesc declared = nullptr;
        if (get_call_result_type(call.info(), nullptr, &declared) != TYPEFUNC_COMPOSITE) {
          elog(ERROR, "return type must be a row type");
        }
        MemoryContext caller = MemoryContextSwitchTo(context_of(call.site_arena()));
        TupleDesc kept = BlessTupleDesc(CreateTupleDescCopy(declared));
        MemoryContextSwitchTo(caller);
        return kept;
      })) {}

void RowShape::check_width(size_t columns) const {
  if (columns != static_cast<size_t>(descriptor_->natts)) {
    throw Error(Fault::kInternal, "the sketch library does not match the installed extension");
  }
}

NullableDatum RowShape::form(std::span<Datum> values, bool* nulls) const {
  check_width(values.size());
  return {
      server([&] { return HeapTupleGetDatum(heap_form_tuple(descriptor_, values.data(), nulls)); }),
      false};
}

RowSet::RowSet(Call call) : shape_(call.site<RowShape>()) {
  auto* result = reinterpret_cast<ReturnSetInfo*>(call.info()->resultinfo);
  if (result == nullptr || !IsA(result, ReturnSetInfo) ||
      (result->allowedModes & SFRM_Materialize) == 0) {
    throw Error(Fault::kUnsupported, "set-valued function called where a set is not allowed");
  }
  server([&] {
    MemoryContext caller = MemoryContextSwitchTo(result->econtext->ecxt_per_query_memory);
    rows_ = tuplestore_begin_heap((result->allowedModes & SFRM_Materialize_Random) != 0, false,
                                  work_mem);
    result->returnMode = SFRM_Materialize;
    result->setResult = rows_;
    // The executor frees it.
    result->setDesc = CreateTupleDescCopy(shape_.descriptor());
    MemoryContextSwitchTo(caller);
  });
}

void RowSet::put(std::span<Datum> values, bool* nulls) {
  shape_.check_width(values.size());
  server([&] {
    CHECK_FOR_INTERRUPTS();
    tuplestore_putvalues(rows_, shape_.descriptor(), values.data(), nulls);
  });
}

NullableDatum make_array(std::span<Datum> elements, Oid element_type) {
  return to_datum(server([&] {
    int16 length = 0;
    bool by_value = false;
    char alignment = 0;
    get_typlenbyvalalign(element_type, &length, &by_value, &alignment);
    return construct_array(elements.data(), static_cast<int>(elements.size()), element_type, length,
                           by_value, alignment);
  }));
}

}  // namespace sketch::pg
