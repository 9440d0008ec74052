#include "pg/items/common_value.h"

#include <algorithm>

extern "C" {
#include <catalog/pg_collation.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/formatting.h>
#include <utils/jsonb.h>
#include <utils/timestamp.h>
}

namespace sketch::pg {
namespace {

// As many months as fit, and then days. The server's justify_interval() overflows near the limits.
Datum justified(MayRaise, const Interval& span) {
  __int128_t rest = microseconds_in(span);
  const auto take_whole = [&](int64 unit) {
    const auto count =
        static_cast<int32>(std::clamp<__int128_t>(rest / unit, INT32_MIN, INT32_MAX));
    rest -= __int128_t{count} * unit;
    return count;
  };
  auto* common = static_cast<Interval*>(palloc(sizeof(Interval)));
  common->month = take_whole(DAYS_PER_MONTH * USECS_PER_DAY);
  common->day = take_whole(USECS_PER_DAY);
  common->time = static_cast<int64>(rest);
  return IntervalPGetDatum(common);
}

Datum without_trailing_zeros(MayRaise, Jsonb* json) {
  JsonbIterator* iterator = JsonbIteratorInit(&json->root);
  JsonbParseState* copy = nullptr;
  JsonbValue* whole = nullptr;
  JsonbValue part;
  for (JsonbIteratorToken token{};
       (token = JsonbIteratorNext(&iterator, &part, false)) != WJB_DONE;) {
    CHECK_FOR_INTERRUPTS();
    const bool is_scalar = token == WJB_KEY || token == WJB_VALUE || token == WJB_ELEM;
    if (is_scalar && part.type == jbvNumeric) {
      part.val.numeric = DatumGetNumeric(
          DirectFunctionCall1(numeric_trim_scale, NumericGetDatum(part.val.numeric)));
    }
    // A lone scalar is wrapped in an array that says so.
    const bool wraps_scalar = token == WJB_BEGIN_ARRAY && part.val.array.rawScalar;
    whole = pushJsonbValue(&copy, token, is_scalar || wraps_scalar ? &part : nullptr);
  }
  return JsonbPGetDatum(JsonbValueToJsonb(whole));
}

}  // namespace

const char* lowered(MayRaise, std::string_view text) {
  return str_tolower(text.data(), text.size(), DEFAULT_COLLATION_OID);
}

__int128_t microseconds_in(const Interval& span) {
  const __int128_t days = int64_t{span.month} * DAYS_PER_MONTH + span.day;
  return days * USECS_PER_DAY + span.time;
}

Datum common_value(MayRaise raise, const ItemType& type, Datum value) {
  switch (type.representation) {
    case Representation::kFloat:
      // Adding zero turns -0 into 0.
      return type.length == sizeof(float) ? Float4GetDatum(DatumGetFloat4(value) + 0.0F)
                                          : Float8GetDatum(DatumGetFloat8(value) + 0.0);
    case Representation::kCitext:
      return CStringGetTextDatum(lowered(raise, TextDatumGetCString(value)));
    case Representation::kInterval:
      return justified(raise, *DatumGetIntervalP(value));
    case Representation::kJsonb:
      return without_trailing_zeros(raise, DatumGetJsonbP(value));
    default:
      return value;
  }
}

}  // namespace sketch::pg
