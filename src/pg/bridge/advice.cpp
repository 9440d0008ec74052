#include "pg/bridge/advice.h"

#include <algorithm>
#include <cinttypes>

#include "core/filter/target.h"
#include "core/items/family.h"
#include "core/items/scheme.h"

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

// An SQL type whose values are items of this family. It is empty if no one name will do.
Phrase type_for(Family family) {
  constexpr std::string_view kArrayOf = "array of ";
  const FamilyName full_name = name_of(family);
  std::string_view name = full_name.data();
  const bool is_array = name.starts_with(kArrayOf);
  name.remove_prefix(is_array ? kArrayOf.size() : 0);
  constexpr std::array<std::array<std::string_view, 2>, 9> kTypes = {{
      {"number", "bigint"},
      {"float", "double precision"},
      {"network", "inet"},
      {"range of date", "daterange"},
      {"range of timestamp", "tsrange"},
      {"range of timestamptz", "tstzrange"},
      {"multirange of date", "datemultirange"},
      {"multirange of timestamp", "tsmultirange"},
      {"multirange of timestamptz", "tstzmultirange"},
  }};
  const auto* known =
      std::find_if(kTypes.begin(), kTypes.end(), [&](auto each) { return each[0] == name; });
  if (known == kTypes.end() && name.find_first_of(" (") != std::string_view::npos) {
    return {};
  }
  return phrase("%s%s", (known != kTypes.end() ? (*known)[1] : name).data(), is_array ? "[]" : "");
}

Phrase driver_advice(Family wanted) {
  const Phrase type = type_for(wanted);
  const bool is_array = std::string_view(type.data()).ends_with("[]");
  return type[0] == '\0'
             ? type
             : phrase(" A literal or a driver's parameter may arrive as text: write $1::%s%s.",
                      type.data(), is_array ? "" : ", with [] for an array");
}

Error advise_on_item(const Error& error, const char* type, Family held, Family offered) {
  if (held == Family::kHashval) {
    return error.with_hint(
        "Hash the item as the earlier ones were, with %s. If it is a hash already, write "
        "$1::hll_hashval.",
        hash_functions_for(offered));
  }
  if (offered == Family::kHashval) {
    return error.with_hint("Pass the item itself, without %s.", hash_functions_for(held));
  }
  if (is_array_of(offered, held)) {
    return error.with_hint(
        "An array counts as one item. Functions such as %s_add_all() take its elements.", type);
  }
  const Phrase elements =
      phrase(" It took each array as one item; %s_add_all() adds the elements.", type);
  return error.with_hint("Cast the item to the type that the sketch was built from.%s%s",
                         is_text(offered) ? driver_advice(held).data() : "",
                         is_array_of(held, offered) ? elements.data() : "");
}

Error advise_on_families(const Error& error, Family a, Family b) {
  if (a == Family::kHashval || b == Family::kHashval) {
    return error.with_hint("Build both from items hashed with %s.",
                           hash_functions_for(a == Family::kHashval ? b : a));
  }
  return error.with_hint("Cast the items to one type when building them.%s",
                         is_text(a) || is_text(b) ? driver_advice(is_text(a) ? b : a).data() : "");
}

// The advice must not lead to a filter with a higher error rate.
Error advise_on_full_filter(const Error& error, const char* type, double error_rate) {
  const bool is_default = error_rate == FilterTarget::kDefaultErrorRate;
  return error.with_hint(
      "Give it a larger capacity, or none, as in %s_add_agg(item%s): such a filter grows with its "
      "items. The parts of a union can still be probed one by one.",
      type, is_default ? "" : phrase(", 'infinity', %.15g", error_rate).data());
}

}  // namespace

Error with_advice(const Error& error) {
  const auto [action, first, second, type] = error.remedy();
  switch (action) {
    case Remedy::kMatchItem:
      return advise_on_item(error, type, Family{first}, Family{second});
    case Remedy::kMatchFamilies:
      return advise_on_families(error, Family{first}, Family{second});
    case Remedy::kBuildFiner:
      return error.with_hint("Build it with hll_add_agg(item, %" PRIu64
                             "), or declare the column hll(%" PRIu64 ").",
                             first, second);
    case Remedy::kKeepCandidates:
      return error.with_hint(
          "Build it with cms_topk_agg(item, k), or cms_add() the items to cms_empty(k => 10).");
    case Remedy::kHashForExport:
      return error.with_hint(
          "Build it from items hashed with the hll_hash_* functions, or for those systems with "
          "hll_datasketches_agg() or hll_redis_agg().");
    case Remedy::kFoldForExport:
      return error.with_hint("Fold it first, with a cast to hll(%" PRIu64 ").", first);
    case Remedy::kNameItemType:
      return error.with_hint(
          "With Citus, turn citus.allow_aggregate_worker_combine_on_internal_types off.");
    case Remedy::kResize:
      return error.with_hint(
          "Build both with the same parameters, or convert one with %s_resize(). "
          "%s_union_agg() merges at the coarser size.",
          type, type);
    case Remedy::kResizeFilter:
      return error.with_hint(
          "Build both with the same parameters, convert one with %s_resize(), "
          "or probe them one by one.",
          type);
    case Remedy::kRaiseCapacity:
      return error.with_hint("To keep more items from now on, merge it with topk_empty(%" PRIu64
                             ", %" PRIu64 ").",
                             first, second);
    case Remedy::kDropCapacity:
      return advise_on_full_filter(error, type, std::bit_cast<double>(first));
    case Remedy::kMatchSchemes:
      return error.with_hint(
          "To count items here for such a sketch, use hll_%s_agg() or hll_add().",
          name_of(static_cast<Scheme>(first)));
    case Remedy::kNone:
      break;
  }
  return error;
}

}  // namespace sketch::pg
