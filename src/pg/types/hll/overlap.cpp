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
  if (static_cast<size_t>(count) > Overlap::kMostSets) {
    throw Error(Fault::kTooLarge, "%s can have at most %zu sketches, not %d", name,
                Overlap::kMostSets, count);
  }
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

std::optional<double> told(double estimate, bool can_tell) {
  return can_tell ? std::optional(estimate) : std::nullopt;
}

std::optional<double> estimate_of(Overlap overlap) {
  return told(overlap.estimate(), overlap.can_tell());
}

NullableDatum bounds_row(Call call, Overlap overlap, double confidence) {
  const Bounds<double> bounds = overlap.bounds(confidence);
  return make_row(call, bounds.lower, told(bounds.estimate, overlap.can_tell(bounds)),
                  bounds.upper);
}

Overlap of_both(const Stored<Hll>& a, const Stored<Hll>& b) {
  return {call_arena(), std::array{a.load_or_empty(), b.load_or_empty()}};
}

std::optional<double> intersection(Call /*call*/, const Stored<Hll>& a, const Stored<Hll>& b) {
  return estimate_of(of_both(a, b));
}

NullableDatum intersection_bounds(Call call, const Stored<Hll>& a, const Stored<Hll>& b,
                                  double confidence) {
  return bounds_row(call, of_both(a, b), confidence);
}

std::optional<double> difference(Call /*call*/, const Stored<Hll>& a, const Stored<Hll>& b) {
  const Hll subtracted = b.load_or_empty();
  return estimate_of({call_arena(), std::array{a.load_or_empty()}, &subtracted});
}

// An index of 0 claims as much as an intersection of 0 does.
std::optional<double> jaccard(Call /*call*/, const Stored<Hll>& a, const Stored<Hll>& b) {
  const double index = hll::jaccard(call_arena(), a.load_or_empty(), b.load_or_empty());
  return told(index, index > 0 || of_both(a, b).can_tell(Bounds<double>{}));
}

NullableDatum overlap(Call call, NullableDatum all_of, const Stored<Hll>& none_of) {
  const double confidence = ParameterList(call.from(2)).get<double>(0, "confidence").value_or(0);
  if (all_of.isnull) {
    return all_of;
  }
  const Vector<Hll> sketches = sketches_in(all_of, "all_of");
  if (sketches.empty()) {
    throw Error(Fault::kBadParameter, "all_of must have at least one sketch");
  }
  const Hll excluded = none_of.load_or_empty();
  return bounds_row(call, {call_arena(), sketches, &excluded}, confidence);
}

std::nullopt_t funnel(Call call, NullableDatum steps, double confidence) {
  const Vector<Hll> sketches = sketches_in(steps, "steps");
  RowSet rows(call);
  int32 step = 0;
  for (const auto& [bounds, can_tell] : hll::funnel(call_arena(), sketches, confidence)) {
    rows.add(++step, bounds.lower, told(bounds.estimate, can_tell), bounds.upper);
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
