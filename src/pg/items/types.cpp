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
  Representation representation;
  Family family;
};

struct BuiltIn {
  Oid type;
  Reading reading;
};

constexpr std::array<BuiltIn, 25> kBuiltIns = {{
    {INT2OID, {Representation::kSigned, Family::kNumber}},
    {INT4OID, {Representation::kSigned, Family::kNumber}},
    {INT8OID, {Representation::kSigned, Family::kNumber}},
    {NUMERICOID, {Representation::kNumeric, Family::kNumber}},
    {FLOAT4OID, {Representation::kFloat, Family::kFloat}},
    {FLOAT8OID, {Representation::kFloat, Family::kFloat}},
    {TEXTOID, {Representation::kText, Family::kText}},
    {VARCHAROID, {Representation::kText, Family::kText}},
    {BPCHAROID, {Representation::kPaddedText, Family::kText}},
    {NAMEOID, {Representation::kCstring, Family::kText}},
    {UNKNOWNOID, {Representation::kCstring, Family::kText}},  // A bare literal within ROW().
    {INETOID, {Representation::kInet, Family::kNetwork}},
    {CIDROID, {Representation::kInet, Family::kNetwork}},
    {BOOLOID, {Representation::kSigned, Family::kBoolean}},
    {BYTEAOID, {Representation::kBytea, Family::kBytea}},
    {UUIDOID, {Representation::kFixedBytes, Family::kUuid}},
    {DATEOID, {Representation::kSigned, Family::kDate}},
    {TIMEOID, {Representation::kSigned, Family::kTime}},
    {TIMESTAMPOID, {Representation::kSigned, Family::kTimestamp}},
    {TIMESTAMPTZOID, {Representation::kSigned, Family::kTimestamptz}},
    {INTERVALOID, {Representation::kInterval, Family::kInterval}},
    {MACADDROID, {Representation::kFixedBytes, Family::kMacaddr}},
    {OIDOID, {Representation::kUnsigned, Family::kOid}},
    {MONEYOID, {Representation::kSigned, Family::kMoney}},
    {JSONBOID, {Representation::kJsonb, Family::kJsonb}},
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

Oid element_of(MayRaise, Oid type, Representation representation) {
  if (representation == Representation::kMultirange) {
    return get_range_subtype(get_multirange_range(type));
  }
  return representation == Representation::kRange ? get_range_subtype(type)
                                                  : get_element_type(type);
}

std::optional<Reading> reading_of(MayRaise raise, Oid type) {
  for (const BuiltIn& built_in : kBuiltIns) {
    if (built_in.type == type) {
      return built_in.reading;
    }
  }
  if (type_is_enum(type)) {
    return Reading{Representation::kEnum, Family::kText};
  }
  if (type_is_array(type)) {
    return Reading{Representation::kArray, Family::kArrayOf};
  }
  if (type_is_rowtype(type)) {
    return Reading{Representation::kComposite, Family::kCompositeStart};
  }
  if (type_is_range(type) && has_usual_equality(raise, type)) {
    return Reading{Representation::kRange, Family::kRangeOf};
  }
  if (type_is_multirange(type) && has_usual_equality(raise, get_multirange_range(type))) {
    return Reading{Representation::kMultirange, Family::kMultirangeOf};
  }
  if (is_citext(raise, type)) {
    return Reading{Representation::kCitext, Family::kCitext};
  }
  if (const OwnType* own = OwnType::of(raise, type)) {
    return Reading{own->family == Family::kNone ? Representation::kSketch : Representation::kHash,
                   own->family};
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
                 element_of(raise, base, reading.representation),
                 reading.representation,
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
