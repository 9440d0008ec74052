#include "pg/items/normal_text.h"

#include "pg/items/canonical.h"
#include "pg/items/common_text.h"
#include "pg/items/members.h"

extern "C" {
#include <catalog/pg_type.h>
#include <lib/stringinfo.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/float.h>
#include <utils/fmgroids.h>
#include <utils/numeric.h>
}

namespace sketch::pg {
namespace {

class Normalizer {
 public:
  Normalizer(MayRaise raise, ItemTypes& types, Wording wording)
      : raise_(raise), types_(types), wording_(wording) {}

  const char* print(const ItemType& type, Datum value) {
    check_stack_depth();
    const char* common = wording_ == Wording::kCommon ? common_text(raise_, type, value) : nullptr;
    if (common != nullptr) {
      return common;
    }
    switch (type.representation) {
      case Representation::kNumeric:
        return numeric_normalize(DatumGetNumeric(value));
      case Representation::kFloat:
        return float8out_internal(float_value(type, value));
      case Representation::kPaddedText: {
        const std::string_view bare = without_padding(TextDatumGetCString(value));
        return pnstrdup(bare.data(), bare.size());
      }
      case Representation::kArray:
        return array(DatumGetArrayTypeP(value), types_.find(raise_, type.element));
      case Representation::kComposite:
        return composite(CompositeFields(raise_, type.base, {value, false}));
      case Representation::kRange:
        return range(DatumGetRangeTypeP(value), types_.find(raise_, type.element));
      case Representation::kMultirange:
        return multirange(value, types_.find(raise_, type.element));
      default:
        return OidOutputFunctionCall(type.output, value);
    }
  }

 private:
  // The server prints an array of the elements' texts, with the same shape.
  const char* array(ArrayType* array, const ItemType& element_type) {
    const size_t count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    auto* texts = static_cast<Datum*>(palloc(count * sizeof(Datum)));
    auto* nulls = static_cast<bool*>(palloc(count * sizeof(bool)));
    size_t next = 0;
    Elements(raise_, array, element_type).for_each([&](NullableDatum element) {
      CHECK_FOR_INTERRUPTS();
      texts[next] = element.isnull ? 0 : CStringGetTextDatum(print(element_type, element.value));
      nulls[next++] = element.isnull;
    });
    const ArrayType* printable =
        construct_md_array(texts, nulls, ARR_NDIM(array), ARR_DIMS(array), ARR_LBOUND(array),
                           TEXTOID, -1, false, TYPALIGN_INT);
    return OidOutputFunctionCall(F_ARRAY_OUT, PointerGetDatum(printable));
  }

  const char* composite(const CompositeFields& fields) {
    StringInfo output = makeStringInfo();
    fields.for_each([&](const auto& attribute, NullableDatum field) {
      appendStringInfoChar(output, ',');
      append_member(output, types_.find(raise_, attribute.atttypid), field);
    });
    return psprintf("(%s)", after_first_comma(output));
  }

  const char* range(const RangeType* range, const ItemType& bound_type) {
    const RangeParts parts(raise_, range);
    if (parts.is_empty) {
      return "empty";
    }
    StringInfo output = makeStringInfo();
    appendStringInfoChar(output, parts.lower.inclusive ? '[' : '(');
    append_member(output, bound_type, {parts.lower.val, parts.lower.infinite});
    appendStringInfoChar(output, ',');
    append_member(output, bound_type, {parts.upper.val, parts.upper.infinite});
    appendStringInfoChar(output, parts.upper.inclusive ? ']' : ')');
    return output->data;
  }

  const char* multirange(Datum value, const ItemType& bound_type) {
    StringInfo output = makeStringInfo();
    for (const RangeType* each : ranges_of(raise_, value)) {
      appendStringInfo(output, ",%s", range(each, bound_type));
    }
    return psprintf("{%s}", after_first_comma(output));
  }

  static const char* after_first_comma(StringInfo list) {
    return list->data + (list->len > 0 ? 1 : 0);
  }

  // Composites and ranges quote their members alike, and leave out a NULL or a missing bound.
  void append_member(StringInfo output, const ItemType& type, NullableDatum member) {
    if (member.isnull) {
      return;
    }
    const std::string_view words = print(type, member.value);
    const bool is_quoted =
        words.empty() || words.find_first_of("\"\\()[], \t\n\r\v\f") != std::string_view::npos;
    appendStringInfoString(output, is_quoted ? "\"" : "");
    for (const char letter : words) {
      if (letter == '"' || letter == '\\') {
        appendStringInfoChar(output, letter);
      }
      appendStringInfoChar(output, letter);
    }
    appendStringInfoString(output, is_quoted ? "\"" : "");
  }

  MayRaise raise_;
  ItemTypes& types_;
  Wording wording_;
};

}  // namespace

const char* normal_text(MayRaise raise, ItemTypes& types, const ItemType& type, Datum value,
                        Wording wording) {
  return Normalizer(raise, types, wording).print(type, value);
}

}  // namespace sketch::pg
