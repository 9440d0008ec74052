// What percentile_cont and percentile_disc would give, read from a sketch of their rows. Each step
// is as in the server's orderedsetaggs.c, so an exact sketch gives the same bits and errors.

#include <cfloat>

#include "pg/bridge/entry.h"
#include "pg/types/quantiles/arguments.h"

namespace sketch::pg::quantiles_binding {
namespace {

// The rows of a sketch, in the order of an ORDER BY.
struct Sorted {
  double at_place(uint64_t place) const {
    return values.at_place(is_descending ? values.total() + 1 - place : place).estimate;
  }

  double discrete(double fraction) const { return at_place(values.place_of(fraction)); }

  const Distribution& values;
  bool is_descending;
};

auto continuous(Call /*call*/, Sorted rows) {
  return [rows](double fraction) {
    const uint64_t last = rows.values.total() - 1;
    const double position = fraction * static_cast<double>(last);
    const auto value_after = [&](double skipped) {
      return rows.at_place(std::min(static_cast<uint64_t>(skipped), last) + 1);
    };
    const double first = value_after(std::floor(position));
    const double proportion = position - std::floor(position);
    return proportion > 0 ? first + proportion * (value_after(std::ceil(position)) - first) : first;
  };
}

auto discrete(Call /*call*/, Sorted rows) {
  return [rows](double fraction) { return rows.discrete(fraction); };
}

constexpr int64 kLargestExact = int64{1} << DBL_MANT_DIG;

// A double can't hold every bigint beyond 2^53. So a second sketch gets each value's excess over
// that limit, as the double whose key is that far from the key of 0. Those doubles are exact, and
// sort as the bigints do. A value within the limit gives 0.
double excess(Call /*call*/, int64 value) {
  return quantiles::value_of(quantiles::kZeroKey +
                             (value - std::clamp(value, -kLargestExact, kLargestExact)));
}

int64 bigint_of(double rounded, double excess) {
  if (excess == 0) {
    return static_cast<int64>(std::fmin(std::fmax(rounded, -kLargestExact), kLargestExact));
  }
  const auto beyond = static_cast<int64>(quantiles::key_of(excess) - quantiles::kZeroKey);
  return std::clamp(beyond, PG_INT64_MIN + kLargestExact, PG_INT64_MAX - kLargestExact) +
         (beyond < 0 ? -kLargestExact : kLargestExact);
}

// The fourth argument is the sketch of the same rows' excesses.
auto discrete_bigint(Call call, Sorted rows) {
  const Distribution* excesses = decoded(call_arena(), Stored<Quantiles>(call[3]));
  return [rows, excesses](double fraction) {
    return bigint_of(
        rows.discrete(fraction),
        excesses != nullptr ? Sorted{*excesses, rows.is_descending}.discrete(fraction) : 0);
  };
}

double checked_percentile(double fraction) {
  if (fraction < 0 || fraction > 1 || std::isnan(fraction)) {
    server([&] {
      ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
              errmsg("percentile value %g is not between 0 and 1", fraction));
    });
  }
  return fraction;
}

// kReader makes a function from a fraction to its answer.
template <auto kReader>
NullableDatum percentile(Call call, const Stored<Quantiles>& stored, double fraction,
                         bool is_descending) {
  checked_percentile(fraction);
  const Distribution* values = decoded(call_arena(), stored);
  return values != nullptr ? to_datum(kReader(call, {*values, is_descending})(fraction))
                           : to_datum(std::nullopt);
}

// Unlike a lone fraction, those of an array are checked only if there are rows.
template <auto kReader>
ArrayType* percentiles(Call call, const Stored<Quantiles>& stored, NullableDatum fractions,
                       bool is_descending) {
  const Distribution* values = decoded(call_arena(), stored);
  if (values == nullptr) {
    return nullptr;
  }
  const auto at = kReader(call, {*values, is_descending});
  return answers_to(fractions, [&](double fraction) { return at(checked_percentile(fraction)); });
}

}  // namespace

SKETCH_FUNCTION(quantiles_excess, excess)
SKETCH_FUNCTION(quantiles_percentile_cont, percentile<continuous>)
SKETCH_FUNCTION(quantiles_percentile_cont_each, percentiles<continuous>)
SKETCH_FUNCTION(quantiles_percentile_disc, percentile<discrete>)
SKETCH_FUNCTION(quantiles_percentile_disc_each, percentiles<discrete>)
SKETCH_FUNCTION(quantiles_percentile_disc_bigint, percentile<discrete_bigint>)
SKETCH_FUNCTION(quantiles_percentile_disc_bigint_each, percentiles<discrete_bigint>)

}  // namespace sketch::pg::quantiles_binding
