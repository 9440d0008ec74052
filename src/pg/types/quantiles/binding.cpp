#include "pg/generic/binding.h"
#include "core/quantiles/distance.h"
#include "core/quantiles/histogram.h"
#include "core/quantiles/info.h"
#include "core/quantiles/mean.h"
#include "pg/generic/probe_cache.h"
#include "pg/types/quantiles/arguments.h"

extern "C" {
#include <utils/builtins.h>
}

namespace sketch::pg::quantiles_binding {
namespace {

// [buckets]
QuantilesParameters changed_parameters(ParameterList list, const QuantilesParameters& own) {
  return QuantilesParameters(list.get<int32>(0, "buckets").value_or(own.buckets));
}

QuantilesParameters parameters(ParameterList list) {
  return changed_parameters(list, QuantilesParameters());
}

constexpr std::array kOptions = {
    ClassOption{"buckets", ClassOption::Type::kInteger, QuantilesParameters::kDefaultBuckets}};

// The distributions that one place in a query reads, perhaps for every row of a table.
class Distributions {
 public:
  explicit Distributions(Call call) : cache_(ProbeCache::of(call)) {}

  // Null for a sketch with no values. It lasts until the call returns.
  const Distribution* of(const Stored<Quantiles>& stored) {
    ProbeCache::Slot* slot = stored.is_null() ? nullptr : cache_.slot_for(stored, false);
    if (slot == nullptr) {
      return decoded(call_arena(), stored);
    }
    if (slot->contents == nullptr) {
      slot->contents = decoded(slot->arena, stored);
    }
    return static_cast<Distribution*>(slot->contents);
  }

 private:
  ProbeCache& cache_;
};

// A function that returns rows also keeps their shape.
struct RowSite : Distributions, RowShape {
  explicit RowSite(Call call) : Distributions(call), RowShape(call) {}
};

std::optional<double> value_at(const Distribution* values, double fraction) {
  quantiles::check_fraction(fraction);
  return values != nullptr ? std::optional(values->at(fraction).estimate) : std::nullopt;
}

std::optional<double> at(Call call, const Stored<Quantiles>& stored, double fraction) {
  return value_at(call.site<Distributions>().of(stored), fraction);
}

ArrayType* at_each(Call call, const Stored<Quantiles>& stored, NullableDatum fractions) {
  const Distribution* values = call.site<Distributions>().of(stored);
  ArrayType* answers = answers_to(
      fractions, [&](double fraction) { return value_at(values, fraction).value_or(0); });
  return values != nullptr ? answers : nullptr;
}

NullableDatum bounds(Call call, const Stored<Quantiles>& stored, double fraction) {
  quantiles::check_fraction(fraction);
  auto& site = call.site<RowSite>();
  const Distribution* values = site.of(stored);
  return values != nullptr ? site.bounds(values->at(fraction)) : to_datum(std::nullopt);
}

std::optional<double> rank(Call call, const Stored<Quantiles>& stored, double value) {
  const Distribution* values = call.site<Distributions>().of(stored);
  return values != nullptr ? values->rank(value).estimate : std::nullopt;
}

NullableDatum rank_bounds(Call call, const Stored<Quantiles>& stored, double value) {
  auto& site = call.site<RowSite>();
  const Distribution* values = site.of(stored);
  return values != nullptr ? site.bounds(values->rank(value)) : to_datum(std::nullopt);
}

std::optional<double> mean(Call call, const Stored<Quantiles>& stored, double from, double to) {
  const quantiles::Span span(from, to);
  const Distribution* values = call.site<Distributions>().of(stored);
  return values != nullptr ? std::optional(quantiles::mean(*values, span)) : std::nullopt;
}

NullableDatum distance(Call call, const Stored<Quantiles>& a, const Stored<Quantiles>& b) {
  const Distribution* first = decoded(call_arena(), a);
  const Distribution* second = decoded(call_arena(), b);
  if (first == nullptr || second == nullptr) {
    return to_datum(std::nullopt);
  }
  return make_bounds_row(call, quantiles::distance(*first, *second));
}

// A sketch with no values has no bars.
template <class Divide>
std::nullopt_t bar_rows(Call call, const Stored<Quantiles>& stored, Divide divide) {
  RowSet rows(call);
  if (const Distribution* values = decoded(call_arena(), stored)) {
    for (const quantiles::Bar& bar : divide(*values)) {
      rows.add(bar.low, bar.high, bar.count);
    }
  }
  return std::nullopt;
}

std::nullopt_t histogram(Call call, const Stored<Quantiles>& stored, int32 bars) {
  quantiles::check_bars(bars);
  return bar_rows(call, stored,
                  [&](const Distribution& values) { return even_bars(values, bars); });
}

std::nullopt_t histogram_untyped(Call call, const Stored<Quantiles>& stored, NullableDatum bars) {
  return histogram(call, stored,
                   server([&] { return pg_strtoint32(TextDatumGetCString(bars.value)); }));
}

std::nullopt_t histogram_between(Call call, const Stored<Quantiles>& stored, NullableDatum given) {
  ArrayType* array = server([&] { return DatumGetArrayTypeP(given.value); });
  if (array_contains_nulls(array)) {
    throw Error(Fault::kNullParameter, "edges must not be NULL");
  }
  const std::span<const double> edges = numbers_in(array);
  quantiles::check_edges(edges);
  return bar_rows(call, stored,
                  [&](const Distribution& values) { return bars_between(values, edges); });
}

}  // namespace

SKETCH_TYPE(quantiles, Quantiles, parameters, accept_valid<Quantiles>)
SKETCH_AGGREGATE(quantiles_weighted_agg, Gives::kSketch,
                 Adder<Quantiles, parameters, Weights::kGiven>)
SKETCH_INDEX_CLASS(quantiles, Quantiles, parameters, kOptions, quantiles_add_agg_aggregate)
SKETCH_FUNCTION(quantiles_resize, resize<Quantiles, changed_parameters>)
SKETCH_FUNCTION(quantiles_total, total<Quantiles>)
SKETCH_FUNCTION(quantiles_at, at)
SKETCH_FUNCTION(quantiles_at_each, at_each)
SKETCH_FUNCTION(quantiles_bounds, bounds)
SKETCH_FUNCTION(quantiles_rank, rank)
SKETCH_FUNCTION(quantiles_rank_bounds, rank_bounds)
SKETCH_FUNCTION(quantiles_avg, mean)
SKETCH_FUNCTION(quantiles_distance, distance)
SKETCH_FUNCTION(quantiles_histogram, histogram)
SKETCH_FUNCTION(quantiles_histogram_untyped, histogram_untyped)
SKETCH_FUNCTION(quantiles_histogram_between, histogram_between)

}  // namespace sketch::pg::quantiles_binding
