#include "pg/items/types.h"

#include <array>
#include <optional>

#include "pg/items/own_type.h"

extern "C" {
#include <catalog/dependency.h>
#include <catalog/pg_type.h>
#include <commands/extension.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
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
  if (const OwnType* own = OwnType::of(raise, type)) {
    return Reading{own->family == Family::kNone ? Layout::kSketch : Layout::kHash, own->family};
  }
  return std::nullopt;
}

}  // namespace

bool is_readable(MayRaise raise, Oid type) {
  return reading_of(raise, getBaseType(type)).has_value();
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

}  // namespace sketch::pg
