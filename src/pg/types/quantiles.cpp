#include "core/quantiles/distribution.h"
#include "pg/generic/binding.h"

extern "C" {
#include <utils/array.h>
}

namespace sketch::pg {
namespace {

using quantiles::Distribution;

// [buckets]
QuantilesParameters changed_parameters(ParameterList list, const QuantilesParameters& own) {
  return QuantilesParameters(list.get<int32>(0, "buckets").value_or(own.buckets));
}

QuantilesParameters parameters(ParameterList list) {
  return changed_parameters(list, QuantilesParameters());
}

// A sketch with no values has none.
std::optional<Distribution> distribution_of(const Stored<Quantiles>& stored) {
  const Quantiles sketch = stored.load_or_empty();
  return sketch.empty() ? std::nullopt : std::optional(Distribution(call_arena(), sketch));
}

std::optional<double> value_at(const std::optional<Distribution>& values, double fraction) {
  quantiles::check_fraction(fraction);
  return values ? std::optional(values->at(fraction).estimate) : std::nullopt;
}

std::optional<double> at(Call /*call*/, const Stored<Quantiles>& stored, double fraction) {
  return value_at(distribution_of(stored), fraction);
}

// The answers overwrite a copy of the fractions, so they keep its shape and its NULLs.
ArrayType* at_each(Call /*call*/, const Stored<Quantiles>& stored, NullableDatum fractions) {
  const auto values = distribution_of(stored);
  ArrayType* answers = server([&] { return DatumGetArrayTypePCopy(fractions.value); });
  const size_t count = (ARR_SIZE(answers) - ARR_DATA_OFFSET(answers)) / sizeof(double);
  auto* each = reinterpret_cast<double*>(ARR_DATA_PTR(answers));
  for (size_t i = 0; i < count; ++i) {
    poll_at(i);
    each[i] = value_at(values, each[i]).value_or(0);
  }
  return values ? answers : nullptr;
}

NullableDatum bounds(Call call, const Stored<Quantiles>& stored, double fraction) {
  quantiles::check_fraction(fraction);
  const auto values = distribution_of(stored);
  if (!values) {
    return to_datum(std::nullopt);
  }
  const Distribution::Bounds found = values->at(fraction);
  return make_row(call, found.lower, found.estimate, found.upper);
}

std::optional<double> rank(Call /*call*/, const Stored<Quantiles>& stored, double value) {
  const auto values = distribution_of(stored);
  return values ? std::optional(values->rank(value)) : std::nullopt;
}

std::nullopt_t histogram(Call call, const Stored<Quantiles>& stored, int32 bars) {
  constexpr int32 kMostBars = 100'000;
  check_range("bars", bars, 1, kMostBars);
  RowSet rows(call);
  if (const auto values = distribution_of(stored)) {
    for (const Distribution::Bar& bar : values->histogram(bars)) {
      rows.add(bar.low, bar.high, bar.count);
    }
  }
  return std::nullopt;
}

NullableDatum info(Call call, const Stored<Quantiles>& stored) {
  const Info<Quantiles> info(stored);
  return make_row(call, info.parameter(&QuantilesParameters::buckets), info.form(),
                  info.content(&Quantiles::total),
                  info.content([](const Quantiles& sketch) { return sketch.buckets().size(); }),
                  info.bytes(), info.content(&Quantiles::relative_error));
}

}  // namespace

SKETCH_TYPE(quantiles, Quantiles, parameters, accept_valid<Quantiles>)
SKETCH_TRANSITION(quantiles_weighted_agg_step, Adder<Quantiles, parameters, Weights::kGiven>)
SKETCH_FUNCTION(quantiles_resize, resize<Quantiles, changed_parameters>)
SKETCH_FUNCTION(quantiles_total, total<Quantiles>)
SKETCH_FUNCTION(quantiles_at, at)
SKETCH_FUNCTION(quantiles_at_each, at_each)
SKETCH_FUNCTION(quantiles_bounds, bounds)
SKETCH_FUNCTION(quantiles_rank, rank)
SKETCH_FUNCTION(quantiles_histogram, histogram)
SKETCH_FUNCTION(quantiles_info, info)

}  // namespace sketch::pg
