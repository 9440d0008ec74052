// The hints for an item or a sketch of the wrong family.

#include "pg/bridge/advice.h"

#include "core/items/family.h"

namespace sketch::pg {
namespace {

const char* hash_functions_for(Family family) {
  switch (family) {
    case Family::kNumber:
      return "hll_hash_smallint(), hll_hash_integer() or hll_hash_bigint()";
    case Family::kText:
      return "hll_hash_text()";
    case Family::kBoolean:
      return "hll_hash_boolean()";
    case Family::kBytea:
      return "hll_hash_bytea()";
    default:
      return "hll_hash_any()";
  }
}

struct FamilyType {
  Family family;
  const char* type;
};

// A family is left out if no one SQL type will do for all of its items.
constexpr auto kFamilyTypes = std::to_array<FamilyType>({
    {Family::kNumber, "bigint"},
    {Family::kFloat, "double precision"},
    {Family::kText, "text"},
    {Family::kNetwork, "inet"},
    {Family::kBoolean, "boolean"},
    {Family::kBytea, "bytea"},
    {Family::kUuid, "uuid"},
    {Family::kDate, "date"},
    {Family::kTime, "time"},
    {Family::kTimestamp, "timestamp"},
    {Family::kTimestamptz, "timestamptz"},
    {Family::kInterval, "interval"},
    {Family::kMacaddr, "macaddr"},
    {Family::kOid, "oid"},
    {Family::kJsonb, "jsonb"},
    {Family::kCitext, "citext"},
    {Family::kHashval, "hll_hashval"},
    {Family::kMoney, "money"},
    {family_within(Family::kRangeOf, Family::kDate), "daterange"},
    {family_within(Family::kRangeOf, Family::kTimestamp), "tsrange"},
    {family_within(Family::kRangeOf, Family::kTimestamptz), "tstzrange"},
    {family_within(Family::kMultirangeOf, Family::kDate), "datemultirange"},
    {family_within(Family::kMultirangeOf, Family::kTimestamp), "tsmultirange"},
    {family_within(Family::kMultirangeOf, Family::kTimestamptz), "tstzmultirange"},
});

Phrase driver_advice(Family wanted) {
  const bool is_array = elements_of(wanted) != Family::kNone;
  for (const auto [family, type] : kFamilyTypes) {
    if (family == (is_array ? elements_of(wanted) : wanted)) {
      return phrase(" A literal or a driver's parameter may arrive as text: write $1::%s%s.", type,
                    is_array ? "[]" : ", with [] for an array");
    }
  }
  return {};
}

Error advise_on_item(const Error& error, const WrongItem& facts) {
  const auto [type, held, offered] = facts;
  if (held == Family::kHashval) {
    return error.with_hint(
        "Hash the item as the earlier ones were, with %s. If it is a hash already, write "
        "$1::hll_hashval.",
        hash_functions_for(offered));
  }
  if (offered == Family::kHashval) {
    return error.with_hint("Pass the item itself, without %s.", hash_functions_for(held));
  }
  if (are_comparable(elements_of(offered), held)) {
    return error.with_hint(
        "An array counts as one item. Functions such as %s_add_all() take its elements.", type);
  }
  const Phrase elements =
      phrase(" It took each array as one item; %s_add_all() adds the elements.", type);
  return error.with_hint("Cast the item to the type that the sketch was built from.%s%s",
                         is_text(offered) ? driver_advice(held).data() : "",
                         are_comparable(elements_of(held), offered) ? elements.data() : "");
}

Error advise_on_families(const Error& error, const FamiliesDiffer& facts) {
  const auto [a, b] = facts;
  if (a == Family::kHashval || b == Family::kHashval) {
    return error.with_detail("Their hashes differ, so an item in both would count twice.")
        .with_hint("Build both from items hashed with %s.",
                   hash_functions_for(a == Family::kHashval ? b : a));
  }
  return error.with_hint("Cast the items to one type when building them.%s",
                         is_text(a) || is_text(b) ? driver_advice(is_text(a) ? b : a).data() : "");
}

const AdviceOn kItemAdvice(advise_on_item);
const AdviceOn kFamilyAdvice(advise_on_families);

}  // namespace
}  // namespace sketch::pg
