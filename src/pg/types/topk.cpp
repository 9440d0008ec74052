#include "core/topk/topk.h"

#include "pg/generic/binding.h"
#include "pg/generic/probe.h"

extern "C" {
#include <catalog/pg_type.h>
}

namespace sketch::pg {
namespace {

// [k [, capacity]]
TopkParameters parameters(ParameterList list) {
  const int32 k = list.get<int32>(0, "k").value_or(TopkParameters::kDefaultK);
  return TopkParameters(k, list.get<int32>(1, "capacity"));
}

// k [, capacity]
TopkParameters changed_parameters(ParameterList list, const TopkParameters& own) {
  const int32 k = list.get<int32>(0, "k").value_or(0);
  return TopkParameters(k,
                        list.get<int32>(1, "capacity").value_or(std::max<int64>(own.capacity, k)));
}

std::nullopt_t items(Call call, const Stored<Topk>& stored) {
  const Topk sketch = stored.load_or_empty();
  RowSet rows(call);
  int32 rank = 0;
  for (const Topk::Ranked& each : best_items(call, sketch)) {
    const CountBounds& count = each.count;
    rows.add(++rank, make_text(each.label), count.estimate, count.lower, count.upper,
             each.guaranteed);
  }
  return std::nullopt;
}

NullableDatum list(Call call, const Stored<Topk>& stored) {
  const Topk sketch = stored.load_or_empty();
  Vector<Datum> labels(call_arena());
  for (const Topk::Ranked& each : best_items(call, sketch)) {
    // The list shows no bounds, so it must not pass off noise as an answer.
    if (each.beats_forgotten) {
      labels.push_back(PointerGetDatum(make_text(each.label)));
    }
  }
  return make_array(labels, TEXTOID);
}

NullableDatum info(Call call, const Stored<Topk>& stored) {
  const Info<Topk> info(stored);
  return make_row(call, info.parameter(&TopkParameters::k),
                  info.parameter(&TopkParameters::capacity), info.family(), info.form(),
                  info.content(&Topk::size), info.content(&Topk::total), info.bytes(),
                  info.content(&Topk::max_error));
}

}  // namespace

SKETCH_TYPE(topk, Topk, parameters, accept_valid<Topk>)
SKETCH_TRANSITION(topk_weighted_agg_step, Adder<Topk, parameters, Weights::kGiven>)
SKETCH_FUNCTION(topk_resize, resize<Topk, changed_parameters>)
SKETCH_FUNCTION(topk_items, items)
SKETCH_FUNCTION(topk_list, list)
SKETCH_FUNCTION(topk_bounds, probe_bounds<Topk>)
SKETCH_FUNCTION(topk_total, total<Topk>)
SKETCH_FUNCTION(topk_scale, scale<Topk>)
SKETCH_FUNCTION(topk_info, info)

}  // namespace sketch::pg
