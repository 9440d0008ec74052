#include "pg/items/canonical.h"

#include <sys/socket.h>

#include "core/items/number.h"
#include "pg/bridge/datum.h"
#include "pg/items/members.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/fmgrprotos.h>
#include <utils/formatting.h>
#include <utils/inet.h>
#include <utils/numeric.h>
#include <utils/timestamp.h>
}

namespace sketch::pg {
namespace {

constexpr uint32_t kNullLength = ~uint32_t{0};
static_assert(kEpochDay == POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE);

class Encoder {
 public:
  Encoder(MayRaise raise, ItemTypes& types) : raise_(raise), types_(types) {
    initStringInfo(&output_);
  }

  Bytes output() const { return bytes_of(output_.data, output_.len); }

  void value(const ItemType& type, Datum datum) {
    switch (type.representation) {
      case Representation::kSigned:
      case Representation::kHash:
        return fixed(signed_value(datum, unused_bits_of(type)));
      case Representation::kUnsigned:
        return fixed<uint64_t>(DatumGetObjectId(datum));
      case Representation::kFloat:
        return fixed(canonical_float(float_value(type, datum)));
      case Representation::kNumeric:
        return number(DatumGetNumeric(datum));
      case Representation::kText:
        return text(contents(datum));
      case Representation::kPaddedText:
        return text(without_padding(contents(datum)));
      case Representation::kCstring:
        return text(DatumGetCString(datum));
      case Representation::kEnum:
        return text(DatumGetCString(DirectFunctionCall1(enum_out, datum)));
      case Representation::kCitext:
        return text(lowered(raise_, contents(datum)));
      case Representation::kBytea:
        return bytes(bytes_of(contents(datum)));
      case Representation::kFixedBytes:
        return bytes(bytes_of(DatumGetPointer(datum), type.length));
      case Representation::kInterval:
        return fixed(microseconds_in(*DatumGetIntervalP(datum)));
      case Representation::kInet:
        return network(DatumGetInetPP(datum));
      case Representation::kJsonb:
        return json_container(&DatumGetJsonbP(datum)->root);
      case Representation::kArray:
        return array(DatumGetArrayTypeP(datum), types_.find(raise_, type.element));
      case Representation::kComposite:
        return composite(CompositeFields(raise_, type.base, {datum, false}));
      case Representation::kRange:
        return range(DatumGetRangeTypeP(datum), types_.find(raise_, type.element));
      case Representation::kMultirange:
        for (const RangeType* each : ranges_of(raise_, datum)) {
          range(each, types_.find(raise_, type.element));
        }
        return;
      case Representation::kSketch:
        elog(ERROR, "a sketch cannot be an item");
    }
  }

 private:
  static std::string_view contents(Datum datum) {
    return text_of(payload_of(pg_detoast_datum_packed(varlena_of(datum))));
  }

  void bytes(Bytes bytes) {
    appendBinaryStringInfo(&output_, text_of(bytes).data(), static_cast<int>(bytes.size()));
  }

  template <class T>
  void fixed(T value) {
    bytes(object_bytes(value));
  }

  void text(std::string_view text) { bytes(to_utf8(raise_, text.data(), text.size())); }

  void number(Numeric value) {
    put_number(numeric_normalize(value), [&](Bytes part) { bytes(part); });
  }

  void network(inet* value) {
    put_network(ip_bits(value), bytes_of(ip_addr(value), ip_addrsize(value)),
                [&](Bytes part) { bytes(part); });
  }

  // Appends the length of what write() appends, and then those bytes.
  template <class Write>
  void with_length(Write write) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    fixed<uint32_t>(0);
    const int start = output_.len;
    write();
    const uint32_t length = output_.len - start;
    memcpy(output_.data + start - sizeof length, &length, sizeof length);
  }

  void member(const ItemType& type, NullableDatum member) {
    if (member.isnull) {
      fixed(kNullLength);
    } else {
      with_length([&] { value(type, member.value); });
    }
  }

  void array(ArrayType* array, const ItemType& element_type) {
    fixed<int32_t>(ARR_NDIM(array));
    for (int i = 0; i < ARR_NDIM(array); ++i) {
      fixed<int32_t>(ARR_DIMS(array)[i]);
      fixed<int32_t>(ARR_LBOUND(array)[i]);
    }
    Elements(raise_, array, element_type).for_each([&](NullableDatum element) {
      member(element_type, element);
    });
  }

  void composite(const CompositeFields& fields) {
    fields.for_each([&](const auto& attribute, NullableDatum field) {
      member(types_.find(raise_, attribute.atttypid), field);
    });
  }

  void range(const RangeType* range, const ItemType& bound_type) {
    const RangeParts parts(raise_, range);
    if (parts.is_empty) {
      return;
    }
    for (const RangeBound& bound : {parts.lower, parts.upper}) {
      fixed<uint8_t>(bound.inclusive);
      member(bound_type, {bound.val, bound.infinite});
    }
  }

  void json_value(const JsonbValue& json) {
    switch (json.type) {
      case jbvString:
        fixed('s');
        return text({json.val.string.val, static_cast<size_t>(json.val.string.len)});
      case jbvNumeric:
        fixed('d');
        return number(json.val.numeric);
      case jbvBool:
        return fixed(json.val.boolean ? 't' : 'f');
      case jbvBinary:
        return json_container(json.val.binary.data);
      default:
        return fixed('n');
    }
  }

  void json_container(JsonbContainer* container) {
    JsonbValue json;
    if (JsonbExtractScalar(container, &json)) {
      return json_value(json);
    }
    if (JsonContainerIsObject(container)) {
      return json_object(container);
    }
    fixed('a');
    for_each_element(raise_, container,
                     [&](const JsonbValue& element) { with_length([&] { json_value(element); }); });
  }

  void json_object(JsonbContainer* object) {
    fixed('o');
    for (const JsonPair& pair : pairs_of(raise_, object)) {
      with_length([&] { bytes(bytes_of(pair.utf8_key)); });
      with_length([&] { json_value(pair.value); });
    }
  }

  MayRaise raise_;
  ItemTypes& types_;
  StringInfoData output_{};
};

}  // namespace

const char* lowered(MayRaise, std::string_view text) {
  return str_tolower(text.data(), text.size(), DEFAULT_COLLATION_OID);
}

__int128_t microseconds_in(const Interval& span) {
  const __int128_t days = int64_t{span.month} * DAYS_PER_MONTH + span.day;
  return days * USECS_PER_DAY + span.time;
}

Bytes canonical_bytes(MayRaise raise, ItemTypes& types, const ItemType& type, Datum value) {
  Encoder encoder(raise, types);
  encoder.value(type, value);
  return encoder.output();
}

}  // namespace sketch::pg
