#include "pg/items/types.h"

#include <array>
#include <optional>

extern "C" {
#include <access/htup_details.h>
#include <catalog/dependency.h>
#include <catalog/pg_type.h>
#include <commands/extension.h>
#include <lib/stringinfo.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/multirangetypes.h>
}

namespace sketch::pg {
namespace {

struct Reading {
  Layout layout;
  Family family;
};

struct BuiltIn {
  Oid type;
  Reading reading;
};

constexpr std::array<BuiltIn, 25> kBuiltIns = {{
    {INT2OID, {Layout::kSigned, Family::kNumber}},
    {INT4OID, {Layout::kSigned, Family::kNumber}},
    {INT8OID, {Layout::kSigned, Family::kNumber}},
    {NUMERICOID, {Layout::kNumeric, Family::kNumber}},
    {FLOAT4OID, {Layout::kFloat, Family::kFloat}},
    {FLOAT8OID, {Layout::kFloat, Family::kFloat}},
    {TEXTOID, {Layout::kText, Family::kText}},
    {VARCHAROID, {Layout::kText, Family::kText}},
    {BPCHAROID, {Layout::kPaddedText, Family::kText}},
    {NAMEOID, {Layout::kCstring, Family::kText}},
    {UNKNOWNOID, {Layout::kCstring, Family::kText}},  // A bare literal within ROW().
    {INETOID, {Layout::kInet, Family::kNetwork}},
    {CIDROID, {Layout::kInet, Family::kNetwork}},
    {BOOLOID, {Layout::kSigned, Family::kBoolean}},
    {BYTEAOID, {Layout::kBytea, Family::kBytea}},
    {UUIDOID, {Layout::kFixedBytes, Family::kUuid}},
    {DATEOID, {Layout::kSigned, Family::kDate}},
    {TIMEOID, {Layout::kSigned, Family::kTime}},
    {TIMESTAMPOID, {Layout::kSigned, Family::kTimestamp}},
    {TIMESTAMPTZOID, {Layout::kSigned, Family::kTimestamptz}},
    {INTERVALOID, {Layout::kInterval, Family::kInterval}},
    {MACADDROID, {Layout::kFixedBytes, Family::kMacaddr}},
    {OIDOID, {Layout::kUnsigned, Family::kOid}},
    {MONEYOID, {Layout::kSigned, Family::kMoney}},
    {JSONBOID, {Layout::kJsonb, Family::kJsonb}},
}};

bool is_citext(MayRaise, Oid type) {
  const Oid extension = getExtensionOfObject(TypeRelationId, type);
  return OidIsValid(extension) && extension == get_extension_oid("citext", true) &&
         get_typlen(type) == -1;
}

// A range type may compare its bounds by an operator class of its own.
bool has_usual_equality(MayRaise, Oid range_type) {
  const TypeCacheEntry* range = lookup_type_cache(range_type, TYPECACHE_RANGE_INFO);
  return range->rng_cmp_proc_finfo.fn_oid ==
         lookup_type_cache(range->rngelemtype->type_id, TYPECACHE_CMP_PROC)->cmp_proc;
}

Oid element_of(MayRaise, Oid type, Layout layout) {
  if (layout == Layout::kMultirange) {
    return get_range_subtype(get_multirange_range(type));
  }
  return layout == Layout::kRange ? get_range_subtype(type) : get_element_type(type);
}

std::optional<Reading> reading_of(MayRaise raise, Oid type) {
  for (const BuiltIn& built_in : kBuiltIns) {
    if (built_in.type == type) {
      return built_in.reading;
    }
  }
  if (type_is_enum(type)) {
    return Reading{Layout::kEnum, Family::kText};
  }
  if (type_is_array(type)) {
    return Reading{Layout::kArray, Family::kArrayOf};
  }
  if (type_is_rowtype(type)) {
    return Reading{Layout::kRow, Family::kRowStart};
  }
  if (type_is_range(type) && has_usual_equality(raise, type)) {
    return Reading{Layout::kRange, Family::kRangeOf};
  }
  if (type_is_multirange(type) && has_usual_equality(raise, get_multirange_range(type))) {
    return Reading{Layout::kMultirange, Family::kMultirangeOf};
  }
  if (is_citext(raise, type)) {
    return Reading{Layout::kCitext, Family::kCitext};
  }
  if (io_function(raise, type, IOFunc_input) == sketch_hll_hashval_in) {
    return Reading{Layout::kSigned, Family::kHashval};
  }
  if (is_sketch(raise, type)) {
    return Reading{Layout::kSketch, Family::kNone};
  }
  return std::nullopt;
}

bool compares_loosely(MayRaise, Family family, Oid collation) {
  return family == Family::kText && OidIsValid(collation) &&
         !get_collation_isdeterministic(collation);
}

Oid collation_of_bounds(MayRaise, Oid type, Layout layout) {
  return get_range_collation(layout == Layout::kRange ? type : get_multirange_range(type));
}

class FamilyFinder {
 public:
  FamilyFinder(MayRaise raise, ItemTypes& types, bool has_sample)
      : raise_(raise), types_(types), has_sample_(has_sample) {
    initStringInfo(&codes_);
  }

  FoundFamily found() const {
    return {compose_family(bytes_of(codes_.data, codes_.len)), anonymous_rows_, named_rows_};
  }

  void add(Oid oid, Oid collation, NullableDatum sample) {
    check_stack_depth();
    const ItemType& type = types_.find(raise_, oid);
    if (type.family == Family::kNone) {
      const char* name = format_type_be(type.base);
      ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
              errmsg("a sketch of type %s cannot be an item", name),
              errhint("To merge sketches, use %s_union_agg() or the || operator.", name));
    }
    if (compares_loosely(raise_, type.family, collation)) {
      ereport(
          ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("items of a sketch cannot have a nondeterministic collation"),
          errdetail("Which strings it takes as equal may change with the collation library."),
          errhint("Normalize the item and compare its bytes, as in lower(item) COLLATE \"C\"."));
    }
    appendStringInfoChar(&codes_, static_cast<char>(type.family));
    if (type.layout == Layout::kArray) {
      add(type.element, collation, first_element(type, sample));
    } else if (type.layout == Layout::kRow) {
      add_row(type, sample);
    } else if (type.layout == Layout::kRange || type.layout == Layout::kMultirange) {
      add(type.element, collation_of_bounds(raise_, type.base, type.layout), {0, true});
    }
  }

 private:
  NullableDatum first_element(const ItemType& type, NullableDatum sample) {
    NullableDatum first{0, true};
    if (!sample.isnull) {
      Elements(raise_, DatumGetArrayTypeP(sample.value), types_.find(raise_, type.element))
          .for_each([&](NullableDatum element) { first = first.isnull ? element : first; });
    }
    return first;
  }

  void add_row(const ItemType& type, NullableDatum sample) {
    if (type.base == RECORDOID) {
      ++anonymous_rows_;
    } else {
      const TypeCacheEntry* entry = lookup_type_cache(type.base, TYPECACHE_TUPDESC);
      named_rows_ = lappend(named_rows_, new (palloc(sizeof(RowVersion)))
                                             RowVersion{entry, entry->tupDesc_identifier});
    }
    if (type.base != RECORDOID || !sample.isnull) {
      RowColumns(raise_, type.base, sample)
          .for_each([&](const auto& attribute, NullableDatum column) {
            add(attribute.atttypid, attribute.attcollation, column);
          });
    } else if (has_sample_) {
      ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
              errmsg("could not determine the columns of a row within the item"),
              errdetail("The row is NULL or in an empty array, and its type has no name."),
              errhint("Cast the inner row to a named composite type."));
    }
    appendStringInfoChar(&codes_, static_cast<char>(Family::kRowEnd));
  }

  MayRaise raise_;
  ItemTypes& types_;
  bool has_sample_;
  StringInfoData codes_{};
  int anonymous_rows_ = 0;
  List* named_rows_ = NIL;
};

}  // namespace

PGFunction io_function(MayRaise, Oid type, IOFuncSelector which) {
  int16 length = 0;
  bool by_value = false;
  char alignment = 0;
  char delimiter = 0;
  Oid parameter = InvalidOid;
  Oid function = InvalidOid;
  get_type_io_data(type, which, &length, &by_value, &alignment, &delimiter, &parameter, &function);
  FmgrInfo info;
  fmgr_info(function, &info);
  return info.fn_addr;
}

bool is_sketch(MayRaise raise, Oid type) {
  return io_function(raise, getBaseType(type), IOFunc_output) == sketch_out;
}

const ItemType& ItemTypes::find(MayRaise raise, Oid type) {
  for (int i = 0; i < list_length(known_); ++i) {
    if (const auto* known = static_cast<ItemType*>(list_nth(known_, i)); known->declared == type) {
      return *known;
    }
  }
  const Oid base = getBaseType(type);
  const std::optional<Reading> known = reading_of(raise, base);
  if (!known) {
    ereport(
        ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
        errmsg("type %s cannot be an item of a sketch", format_type_be(base)),
        errhint("Cast it to a type that can, as in item::%s.", base == JSONOID ? "jsonb" : "text"));
  }
  const Reading reading = *known;
  ItemType found{type,
                 base,
                 element_of(raise, base, reading.layout),
                 reading.layout,
                 reading.family,
                 0,
                 false,
                 0,
                 InvalidOid};
  bool is_varlena = false;
  getTypeOutputInfo(base, &found.output, &is_varlena);
  get_typlenbyvalalign(base, &found.length, &found.by_value, &found.alignment);

  MemoryContext caller = MemoryContextSwitchTo(context_);
  auto* kept = new (palloc(sizeof found)) ItemType(found);
  known_ = lappend(known_, kept);
  MemoryContextSwitchTo(caller);
  return *kept;
}

bool is_always_an_item(MayRaise raise, Oid type, Oid collation) {
  const Oid base = getBaseType(type);
  const std::optional<Reading> reading = reading_of(raise, base);
  if (!reading || reading->layout == Layout::kSketch || base == RECORDOID ||
      compares_loosely(raise, reading->family, collation)) {
    return false;
  }
  if (reading->layout == Layout::kRow) {
    bool all_are = true;
    RowColumns(raise, base, {0, true})
        .for_each([&](const auto& attribute, NullableDatum /*value*/) {
          all_are = all_are && is_always_an_item(raise, attribute.atttypid, attribute.attcollation);
        });
    return all_are;
  }
  const bool is_range = reading->layout == Layout::kRange || reading->layout == Layout::kMultirange;
  return (!is_range && reading->layout != Layout::kArray) ||
         is_always_an_item(
             raise, element_of(raise, base, reading->layout),
             is_range ? collation_of_bounds(raise, base, reading->layout) : collation);
}

FoundFamily find_family(MayRaise raise, ItemTypes& types, Oid type, Oid collation,
                        NullableDatum sample) {
  FamilyFinder finder(raise, types, !sample.isnull);
  finder.add(type, collation, sample);
  return finder.found();
}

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

RowColumns::RowColumns(MayRaise, Oid type, NullableDatum row) {
  if (row.isnull) {
    descriptor = lookup_rowtype_tupdesc(type, -1);
    return;
  }
  HeapTupleData tuple{};
  tuple.t_data = DatumGetHeapTupleHeader(row.value);
  tuple.t_len = HeapTupleHeaderGetDatumLength(tuple.t_data);
  descriptor = lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(tuple.t_data),
                                      HeapTupleHeaderGetTypMod(tuple.t_data));
  values = static_cast<Datum*>(palloc(descriptor->natts * sizeof(Datum)));
  nulls = static_cast<bool*>(palloc(descriptor->natts * sizeof(bool)));
  heap_deform_tuple(&tuple, descriptor, values, nulls);
}

}  // namespace sketch::pg
