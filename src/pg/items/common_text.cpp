#include "pg/items/common_text.h"

#include <algorithm>
#include <utility>

#include "pg/items/canonical.h"
#include "pg/items/members.h"

extern "C" {
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/float.h>
#include <utils/fmgroids.h>
#include <utils/json.h>
#include <utils/numeric.h>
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

void append_container(MayRaise raise, StringInfo output, JsonbContainer* container);

void append_json(MayRaise raise, StringInfo output, const JsonbValue& json) {
  check_stack_depth();
  CHECK_FOR_INTERRUPTS();
  switch (json.type) {
    case jbvString:
      return escape_json(output, pnstrdup(json.val.string.val, json.val.string.len));
    case jbvNumeric:
      return appendStringInfoString(output, numeric_normalize(json.val.numeric));
    case jbvBool:
      return appendStringInfoString(output, json.val.boolean ? "true" : "false");
    case jbvBinary:
      return append_container(raise, output, json.val.binary.data);
    default:
      return appendStringInfoString(output, "null");
  }
}

void append_container(MayRaise raise, StringInfo output, JsonbContainer* container) {
  if (JsonbValue scalar; JsonbExtractScalar(container, &scalar)) {
    return append_json(raise, output, scalar);
  }
  auto append_next = [&, separator = ""](const JsonbValue& json) mutable {
    appendStringInfoString(output, std::exchange(separator, ", "));
    append_json(raise, output, json);
  };
  const bool is_object = JsonContainerIsObject(container);
  appendStringInfoChar(output, is_object ? '{' : '[');
  if (is_object) {
    for (const JsonPair& pair : pairs_of(raise, container)) {
      append_next(pair.key);
      appendStringInfoString(output, ": ");
      append_json(raise, output, pair.value);
    }
  } else {
    for_each_element(raise, container, append_next);
  }
  appendStringInfoChar(output, is_object ? '}' : ']');
}

}  // namespace

const char* common_text(MayRaise raise, const ItemType& type, Datum value) {
  switch (type.representation) {
    case Representation::kFloat:
      // Adding zero turns -0 into 0.
      return float8out_internal(float_value(type, value) + 0.0);
    case Representation::kCitext:
      return lowered(raise, TextDatumGetCString(value));
    case Representation::kInterval:
      return OidOutputFunctionCall(type.output, justified(raise, *DatumGetIntervalP(value)));
    case Representation::kInet:
      return OidOutputFunctionCall(F_INET_OUT, value);
    case Representation::kJsonb: {
      StringInfo output = makeStringInfo();
      append_container(raise, output, &DatumGetJsonbP(value)->root);
      return output->data;
    }
    default:
      return nullptr;
  }
}

}  // namespace sketch::pg
