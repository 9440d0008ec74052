#include "pg/index/sums.h"

#include "core/base/wide.h"
#include "pg/index/sum_states.h"
#include "pg/index/values.h"
#include "pg/items/canonical.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/numeric.h>
}

namespace sketch::pg {
namespace {

struct SumsOfType {
  Oid type;
  Oid sum;
  Oid avg;
  Oid min;
  Oid max;
};

constexpr std::array<SumsOfType, 4> kSums = {{
    {INT2OID, F_SUM_INT2, F_AVG_INT2, F_MIN_INT2, F_MAX_INT2},
    {INT4OID, F_SUM_INT4, F_AVG_INT4, F_MIN_INT4, F_MAX_INT4},
    {INT8OID, F_SUM_INT8, F_AVG_INT8, F_MIN_INT8, F_MAX_INT8},
    {NUMERICOID, F_SUM_NUMERIC, F_AVG_NUMERIC, F_MIN_NUMERIC, F_MAX_NUMERIC},
}};

class IntegerSums final : public Tally {
 public:
  IntegerSums(const SumsOfType& aggregates, int16 length)
      : aggregates_(aggregates), unused_bits_(64 - 8 * length) {}

  NullableDatum partial_state(const Request& request) override {
    const Oid aggregate = request.call->aggfnoid;
    const auto count = static_cast<int64>(values());
    const auto sum = static_cast<int128>(uint128{sum_high_} << 64 | sum_low_);
    if (count == 0) {
      return to_datum(std::nullopt);
    }
    if (aggregate == aggregates_.min || aggregate == aggregates_.max) {
      return to_datum(aggregate == aggregates_.min ? least_ : greatest_);
    }
    if (aggregate == aggregates_.avg && aggregates_.type != INT8OID) {
      return {server([&](MayRaise raise) { return state_of_small_integers(raise, count, sum); }),
              false};
    }
    if (aggregates_.type != INT8OID) {
      return to_datum(static_cast<int64>(sum));
    }
    return {server([&](MayRaise raise) { return state_of_bigints(raise, count, sum); }), false};
  }

 private:
  void take(uint128 sum, int64 least, int64 greatest) {
    sum += uint128{sum_high_} << 64 | sum_low_;
    sum_high_ = static_cast<uint64>(sum >> 64);
    sum_low_ = static_cast<uint64>(sum);
    least_ = std::min(least_, least);
    greatest_ = std::max(greatest_, greatest);
  }

  void add_values(const Column& column, size_t first, size_t end) override {
    int128 sum = 0;
    int64 least = PG_INT64_MAX;
    int64 greatest = PG_INT64_MIN;
    for (size_t row = first; row < end; ++row) {
      if (!column.nulls[row]) {
        const int64 value = signed_value(column.values[row], unused_bits_);
        sum += value;
        least = std::min(least, value);
        greatest = std::max(greatest, value);
      }
    }
    take(sum, least, greatest);
  }

  void merge_values(Reader& reader) override {
    const auto least = static_cast<int64>(reader.varint());
    const auto greatest = static_cast<int64>(reader.varint());
    const uint128 high = reader.varint();
    take(high << 64 | reader.varint(), least, greatest);
  }

  void write_values(Writer& writer) override {
    writer.varint(least_);
    writer.varint(greatest_);
    writer.varint(sum_high_);
    writer.varint(sum_low_);
  }

  const SumsOfType& aggregates_;
  unsigned unused_bits_;
  // The sum is kept in halves, because the server's memory is not aligned for the whole.
  uint64 sum_high_ = 0;
  uint64 sum_low_ = 0;
  int64 least_ = PG_INT64_MAX;
  int64 greatest_ = PG_INT64_MIN;
};

class NumericSums final : public Tally {
 public:
  explicit NumericSums(Arena* arena) : arena_(arena) {}

  NullableDatum partial_state(const Request& request) override {
    const Oid aggregate = request.call->aggfnoid;
    if (values() == 0) {
      return to_datum(std::nullopt);
    }
    if (aggregate == F_MIN_NUMERIC || aggregate == F_MAX_NUMERIC) {
      return {parts_[aggregate == F_MIN_NUMERIC ? kLeast : kGreatest], false};
    }
    return {
        server([&](MayRaise raise) { return state_of_numerics(raise, values(), parts_[kSum]); }),
        false};
  }

 private:
  enum Part { kSum, kLeast, kGreatest, kParts };
  using Parts = std::array<Datum, kParts>;
  static constexpr std::array<PGFunction, kParts> kJoin = {numeric_add, numeric_smaller,
                                                           numeric_larger};
  static constexpr ValueType kNumeric{-1, false};

  void take(MayRaise raise, const Parts& other) {
    for (size_t part = 0; part < kParts; ++part) {
      Datum& own = parts_[part];
      const Datum joined =
          own == 0 ? other[part] : DirectFunctionCall2(kJoin[part], own, other[part]);
      if (joined != own) {
        const Datum earlier = std::exchange(own, copy_datum(raise, arena_, joined, kNumeric));
        if (earlier != 0) {
          pfree(DatumGetPointer(earlier));
        }
      }
    }
  }

  void add_values(const Column& column, size_t first, size_t end) override {
    server([&](MayRaise raise) {
      for (size_t row = first; row < end; ++row) {
        if (!column.nulls[row]) {
          const Datum value = PointerGetDatum(PG_DETOAST_DATUM(column.values[row]));
          take(raise, {value, value, value});
        }
      }
    });
  }

  void merge_values(Reader& reader) override {
    Parts other{};
    for (Datum& part : other) {
      const Datum packed = read_value(reader, kNumeric).value;
      part = server([&] { return PointerGetDatum(PG_DETOAST_DATUM(packed)); });
    }
    server([&](MayRaise raise) { take(raise, other); });
  }

  void write_values(Writer& writer) override {
    // A sum near the limit is refused here, so that no merging of stored sums can overflow.
    server([&] {
      DirectFunctionCall2(numeric_mul, parts_[kSum],
                          NumericGetDatum(int64_to_numeric(PG_INT64_MAX)));
    });
    for (const Datum part : parts_) {
      write_value(writer, {part, false}, kNumeric);
    }
  }

  Arena* arena_;
  Parts parts_{};
};

class Sums final : public Measure {
 public:
  explicit Sums(const SumsOfType& aggregates)
      : aggregates_(aggregates), length_(server([&] { return get_typlen(aggregates.type); })) {}

  Tally* begin(Arena* arena) override {
    if (aggregates_.type == NUMERICOID) {
      return create<NumericSums>(arena, arena);
    }
    return create<IntegerSums>(arena, aggregates_, length_);
  }

  bool may_serve(const Request& request) const override {
    const Oid wanted = request.call->aggfnoid;
    return wanted == aggregates_.sum || wanted == aggregates_.avg || wanted == aggregates_.min ||
           wanted == aggregates_.max;
  }

 private:
  const SumsOfType& aggregates_;
  int16 length_;
};

}  // namespace

Measure* make_sums(Arena* arena, const IndexClass::Input& input) {
  for (const SumsOfType& each : kSums) {
    if (each.type == input.type) {
      return create<Sums>(arena, each);
    }
  }
  const Error error(Fault::kWrongType, "sum_ops cannot index type %s",
                    server([&] { return format_type_be(input.type); }));
  if (input.type == FLOAT4OID || input.type == FLOAT8OID) {
    throw error.with_detail("A sum of floating-point numbers depends on the order of its terms.")
        .with_hint("Cast it to numeric, in the index and in the queries.");
  }
  throw error.with_detail("It takes smallint, integer, bigint and numeric.");
}

}  // namespace sketch::pg
