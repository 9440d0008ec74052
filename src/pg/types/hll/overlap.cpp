// The functions that compare hll sketches.

#include "core/hll/overlap.h"
#include "pg/bridge/rows.h"
#include "pg/generic/parameters.h"
#include "pg/generic/stored.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/array.h>
}

namespace sketch::pg {
namespace {

using hll::Overlap;

// A NULL element is an empty set.
Vector<Hll> sketches_in(NullableDatum array, const char* name) {
  ArrayType* elements = server([&] { return DatumGetArrayTypeP(array.value); });
  int count = server([&] { return ArrayGetNItems(ARR_NDIM(elements), ARR_DIMS(elements)); });
  Overlap::check_count(name, count);
  Datum* values = nullptr;
  bool* nulls = nullptr;
  server([&] {
    deconstruct_array(elements, ARR_ELEMTYPE(elements), -1, false, TYPALIGN_INT, &values, &nulls,
                      &count);
  });
  Vector<Hll> sketches(call_arena());
  for (int i = 0; i < count; ++i) {
    sketches.push_back(Stored<Hll>({values[i], nulls[i]}).load_or_empty());
  }
  return sketches;
}

NullableDatum bounds_row(Call call, Overlap overlap, double confidence) {
  return make_bounds_row(call, overlap.told(overlap.bounds(confidence)));
}

Overlap of_both(const Stored<Hll>& a, const Stored<Hll>& b) {
  return {call_arena(), std::array{a.load_or_empty(), b.load_or_empty()}};
}

std::optional<double> intersection(Call /*call*/, const Stored<Hll>& a, const Stored<Hll>& b) {
  return of_both(a, b).told_estimate();
}

NullableDatum intersection_bounds(Call call, const Stored<Hll>& a, const Stored<Hll>& b,
                                  double confidence) {
  return bounds_row(call, of_both(a, b), confidence);
}

std::optional<double> difference(Call /*call*/, const Stored<Hll>& a, const Stored<Hll>& b) {
  const Hll subtracted = b.load_or_empty();
  return Overlap(call_arena(), std::array{a.load_or_empty()}, &subtracted).told_estimate();
}

std::optional<double> jaccard(Call /*call*/, const Stored<Hll>& a, const Stored<Hll>& b) {
  return hll::told_jaccard(call_arena(), a.load_or_empty(), b.load_or_empty());
}

NullableDatum overlap(Call call, NullableDatum all_of, const Stored<Hll>& none_of) {
  const double confidence = ParameterList(call.from(2)).get<double>(0, "confidence").value_or(0);
  if (all_of.isnull) {
    return all_of;
  }
  const Vector<Hll> sketches = sketches_in(all_of, "all_of");
  const Hll excluded = none_of.load_or_empty();
  return bounds_row(call, {call_arena(), sketches, &excluded}, confidence);
}

std::nullopt_t funnel(Call call, NullableDatum steps, double confidence) {
  const Vector<Hll> sketches = sketches_in(steps, "steps");
  RowSet rows(call);
  int32 step = 0;
  for (const CautiousBounds& told : hll::funnel(call_arena(), sketches, confidence)) {
    rows.add(++step, told.lower, told.estimate, told.upper);
  }
  return std::nullopt;
}

}  // namespace

SKETCH_FUNCTION(hll_intersection_cardinality, intersection)
SKETCH_FUNCTION(hll_intersection_bounds, intersection_bounds)
SKETCH_FUNCTION(hll_difference_cardinality, difference)
SKETCH_FUNCTION(hll_jaccard, jaccard)
SKETCH_FUNCTION(hll_overlap, overlap)
SKETCH_FUNCTION(hll_funnel, funnel)

}  // namespace sketch::pg
