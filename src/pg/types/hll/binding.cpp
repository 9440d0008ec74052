#include "pg/types/hll/binding.h"

#include "core/hll/info.h"
#include "pg/generic/binding.h"

extern "C" {
#include <catalog/pg_type.h>
}

namespace sketch::pg {

HllParameters hll_parameters(ParameterList list) {
  const std::optional<int32> log2m = list.get<int32>(0, "log2m");
  if (!log2m) {
    return {};
  }
  const HllParameters parameters(*log2m);
  storage_options(list.after(1)).check();
  return parameters;
}

namespace {

// An index is as fine as an approximate count(DISTINCT), and folds to any coarser size.
constexpr std::array kOptions = {ClassOption{"log2m", ClassOption::Type::kInteger, 14}};

// log2m
HllParameters changed_parameters(ParameterList list, const HllParameters& own) {
  return HllParameters(list.get<int32>(0, "log2m").value_or(0), own.scheme());
}

NullableDatum accept(varlena* value, int32 typmod) {
  refuse_lookalike(payload_of(value));
  std::optional<Hll> imported = hll::import_foreign(call_arena(), payload_of(value));
  if (imported) {
    imported->settle();
    check_count_is_kept(payload_of(value), *imported);
  }
  const NullableDatum accepted = imported ? store(imported) : accept_valid<Hll>(value, typmod);
  const std::array size{to_datum(typmod)};
  return typmod < 0 ? accepted
                    : resized<Hll, changed_parameters>(Stored<Hll>(accepted), ParameterList(size));
}

int32 typmod_input(Call /*call*/, NullableDatum modifiers) {
  int count = 0;
  const int32* given =
      server([&] { return ArrayGetIntegerTypmods(DatumGetArrayTypeP(modifiers.value), &count); });
  std::array<NullableDatum, 4> list{};
  check_range("the number of hll type modifiers", count, 1, list.size());
  std::transform(given, given + count, list.begin(), to_datum<int32>);
  return static_cast<int32>(hll_parameters(ParameterList(std::span(list).first(count))).log2m());
}

NullableDatum typmod_output(Call /*call*/, int32 log2m) {
  return {CStringGetDatum(server([&] { return psprintf("(%d)", log2m); })), false};
}

// It needs only the first bytes of the value.
hll::Estimate estimate_of(const Stored<Hll>& stored) {
  const auto view = stored.view();
  return view ? view->estimate() : hll::Estimate();
}

double cardinality(Call /*call*/, const Stored<Hll>& stored) { return estimate_of(stored).whole(); }

NullableDatum bounds(Call call, const Stored<Hll>& stored, double confidence) {
  return make_bounds_row(call, estimate_of(stored).bounds(confidence));
}

NullableDatum registers(Call /*call*/, const Stored<Hll>& stored) {
  Vector<Datum> elements(call_arena());
  if (const std::optional<Hll> sketch = stored.load()) {
    const auto ranks = sketch->as_matrix(call_arena(), sketch->log2m()).highest_ranks(call_arena());
    elements.assign(ranks.begin(), ranks.end());
  }
  return make_array(elements, INT2OID);
}

std::optional<int32> log2m_of(Call /*call*/, const Stored<Hll>& stored) {
  const auto header = stored.header();
  return header ? std::optional<int32>(header->parameters().log2m()) : std::nullopt;
}

}  // namespace

SKETCH_TYPE(hll, Hll, hll_parameters, accept)
SKETCH_INDEX_CLASS(hll, Hll, hll_parameters, kOptions, hll_add_agg_aggregate, hll_count_aggregate)
SKETCH_FUNCTION(hll_typmod_in, typmod_input)
SKETCH_FUNCTION(hll_typmod_out, typmod_output)
SKETCH_FUNCTION(hll_resize, resize<Hll, changed_parameters>)
SKETCH_FUNCTION(hll_cardinality, cardinality)
SKETCH_FUNCTION(hll_bounds, bounds)
SKETCH_FUNCTION(hll_registers, registers)
SKETCH_FUNCTION(hll_log2m, log2m_of)

}  // namespace sketch::pg
