#include "core/cms/cms.h"

#include "core/cms/info.h"
#include "pg/generic/binding.h"
#include "pg/generic/probe.h"

namespace sketch::pg::cms_binding {
namespace {

// [epsilon [, delta [, k]]]
CmsParameters changed_parameters(ParameterList list, const CmsParameters& own) {
  const double epsilon = list.get<double>(0, "epsilon").value_or(own.epsilon);
  const double delta = list.get<double>(1, "delta").value_or(own.delta);
  return CmsParameters(epsilon, delta, list.get<int32>(2, "k").value_or(own.k));
}

CmsParameters parameters(ParameterList list) { return changed_parameters(list, CmsParameters()); }

// An index lists no items, because which of them a cms lists depends on their order.
constexpr std::array kOptions = {
    ClassOption{"epsilon", ClassOption::Type::kReal, CmsParameters::kDefaultEpsilon},
    ClassOption{"delta", ClassOption::Type::kReal, CmsParameters::kDefaultDelta}};

// k [, epsilon [, delta]]
CmsParameters topk_parameters(ParameterList list) {
  const int32 k = list.get<int32>(0, "k").value_or(0);
  check_range("k", k, 1, CmsParameters::kMaxK);
  const CmsParameters sizes = parameters(list.after(1));
  return CmsParameters(sizes.epsilon, sizes.delta, k);
}

std::optional<int64> frequency(Call call, const Stored<Cms>& stored, NullableDatum item) {
  return probe(call, stored, item,
               [](const auto& sketch, uint64_t hash) { return sketch.frequency(hash); });
}

double inner_product(Call /*call*/, const Stored<Cms>& a, const Stored<Cms>& b) {
  return a.load_or_empty().inner_product(call_arena(), b.load_or_empty());
}

NullableDatum subtract(Call /*call*/, const Stored<Cms>& a, const Stored<Cms>& b) {
  const Cms part = b.load_or_empty();
  if (a.is_null() || part.empty()) {
    return a.unchanged();
  }
  Cms whole = a.load_or_empty();
  whole.subtract(part);
  return store(std::move(whole));
}

std::nullopt_t items(Call call, const Stored<Cms>& stored) {
  const Cms sketch = stored.load_or_empty();
  RowSet rows(call);
  int32 rank = 0;
  for (const Cms::Ranked& each : best_items(call, sketch)) {
    rows.add(++rank, each.label ? make_text(*each.label) : nullptr, each.frequency);
  }
  return std::nullopt;
}

Error advise_on_listing(const Error& error, const cms::NoCandidates& /*facts*/) {
  return error.with_hint(
      "Build it with cms_topk_agg(item, k), or cms_add() the items to cms_empty(k => 10).");
}

const AdviceOn kListingAdvice(advise_on_listing);

}  // namespace

SKETCH_TYPE(cms, Cms, parameters, accept_valid<Cms>)
SKETCH_AGGREGATE(cms_weighted_agg, Gives::kSketch, Adder<Cms, parameters, Weights::kGiven>)
SKETCH_AGGREGATE(cms_topk_agg, Gives::kSketch, Adder<Cms, topk_parameters>)
SKETCH_INDEX_CLASS(cms, Cms, parameters, kOptions, cms_add_agg_aggregate)
SKETCH_FUNCTION(cms_resize, resize<Cms, changed_parameters>)
SKETCH_FUNCTION(cms_frequency, frequency)
SKETCH_FUNCTION(cms_bounds, probe_bounds<Cms>)
SKETCH_FUNCTION(cms_total, total<Cms>)
SKETCH_FUNCTION(cms_inner_product, inner_product)
SKETCH_FUNCTION(cms_subtract, subtract)
SKETCH_FUNCTION(cms_scale, scale<Cms>)
SKETCH_FUNCTION(cms_items, items)

}  // namespace sketch::pg::cms_binding
