#include "core/topk/topk.h"

#include "core/topk/changes.h"
#include "core/topk/info.h"
#include "pg/generic/binding.h"
#include "pg/generic/probe.h"

extern "C" {
#include <catalog/pg_type.h>
}

namespace sketch::pg::topk_binding {
namespace {

// [k [, capacity]]
TopkParameters parameters(ParameterList list) {
  const int32 k = list.get<int32>(0, "k").value_or(TopkParameters::kDefaultK);
  return TopkParameters(k, list.get<int32>(1, "capacity"));
}

constexpr std::array kOptions = {
    ClassOption{"k", ClassOption::Type::kInteger, TopkParameters::kDefaultK},
    ClassOption{"capacity", ClassOption::Type::kInteger, 0}};

// k [, capacity]
TopkParameters changed_parameters(ParameterList list, const TopkParameters& own) {
  const int32 k = list.get<int32>(0, "k").value_or(0);
  return own.resized(k, list.get<int32>(1, "capacity"));
}

// Finishes an aggregate whose shards kept more items than it asked for. No rows still give a blank.
NullableDatum cut(Call call, const Stored<Topk>& stored) {
  return stored.header() ? resize<Topk, changed_parameters>(call, stored) : stored.unchanged();
}

std::nullopt_t ranked_rows(Call call, const Vector<Topk::Ranked>& list) {
  RowSet rows(call);
  int32 rank = 0;
  for (const Topk::Ranked& each : list) {
    const CountBounds& count = each.count;
    rows.add(++rank, make_text(each.label), count.estimate, count.lower, count.upper,
             each.guaranteed);
  }
  return std::nullopt;
}

std::nullopt_t items(Call call, const Stored<Topk>& stored) {
  const Topk sketch = stored.load_or_empty();
  return ranked_rows(call, best_items(call, sketch));
}

std::nullopt_t above(Call call, const Stored<Topk>& stored, double share) {
  const Topk sketch = stored.load_or_empty();
  return ranked_rows(call, sketch.above(call_arena(), share));
}

std::nullopt_t changes(Call call, const Stored<Topk>& a, const Stored<Topk>& b) {
  const Topk before = a.load_or_empty();
  const Topk after = b.load_or_empty();
  const std::optional<int32> n = ParameterList(call.from(2)).get<int32>(0, "n");
  RowSet rows(call);
  for (const topk::Change& each : topk::changes(call_arena(), before, after, n)) {
    rows.add(make_text(each.label), each.certain(), each.lower, each.upper);
  }
  return std::nullopt;
}

NullableDatum list(Call call, const Stored<Topk>& stored) {
  const Topk sketch = stored.load_or_empty();
  Vector<Datum> labels(call_arena());
  for (const Topk::Ranked& each : best_items(call, sketch)) {
    // This list has no bounds to warn the reader, so it leaves out any item that a forgotten one
    // may outnumber.
    if (each.beats_forgotten) {
      labels.push_back(PointerGetDatum(make_text(each.label)));
    }
  }
  return make_array(labels, TEXTOID);
}

}  // namespace

SKETCH_TYPE(topk, Topk, parameters, accept_valid<Topk>)
SKETCH_AGGREGATE(topk_weighted_agg, Gives::kSketch, Adder<Topk, parameters, Weights::kGiven>)
SKETCH_INDEX_CLASS(topk, Topk, parameters, kOptions, topk_add_agg_aggregate)
SKETCH_FUNCTION(topk_resize, resize<Topk, changed_parameters>)
SKETCH_FUNCTION(topk_cut, cut)
SKETCH_FUNCTION(topk_items, items)
SKETCH_FUNCTION(topk_above, above)
SKETCH_FUNCTION(topk_changes, changes)
SKETCH_FUNCTION(topk_list, list)
SKETCH_FUNCTION(topk_bounds, probe_bounds<Topk>)
SKETCH_FUNCTION(topk_total, total<Topk>)
SKETCH_FUNCTION(topk_scale, scale<Topk>)

}  // namespace sketch::pg::topk_binding
