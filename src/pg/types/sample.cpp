#include "core/sample/sample.h"

#include "core/sample/info.h"
#include "pg/generic/binding.h"

namespace sketch::pg {

inline Label label_for(const Sample& /*sketch*/, ItemReader& items, const Datum& value) {
  return sample::is_kept_canonical(items.family()) ? Label{items.last_canonical(value)}
                                                   : items.label(value, Wording::kCommon);
}

namespace sample_binding {
namespace {

// [k]
SampleParameters changed_parameters(ParameterList list, const SampleParameters& own) {
  return SampleParameters(list.get<int32>(0, "k").value_or(own.k));
}

SampleParameters parameters(ParameterList list) {
  return changed_parameters(list, SampleParameters());
}

constexpr std::array kOptions = {
    ClassOption{"k", ClassOption::Type::kInteger, SampleParameters::kDefaultK}};

std::nullopt_t items(Call call, const Stored<Sample>& stored) {
  const Sample sketch = stored.load_or_empty();
  RowSet rows(call);
  sketch.for_each([&](Bytes label, int64 weight) {
    rows.add(make_text(label), weight, sketch.rate().stands_for());
  });
  return std::nullopt;
}

NullableDatum bounds_row(Call call, const std::optional<Sample::View>& view, size_t matches,
                         double confidence) {
  return make_bounds_row(call, (view ? view->rate() : sample::Rate()).bounds(matches, confidence));
}

NullableDatum count(Call call, const Stored<Sample>& stored, int64 at_least, double confidence) {
  const auto view = stored.view();
  return bounds_row(call, view, view ? view->count_from(at_least) : 0, confidence);
}

// `matches` is a double, because a sum of counts is a numeric, and SQL casts that to a double
// without being asked, but not to a bigint.
NullableDatum bounds(Call call, const Stored<Sample>& stored, double matches, double confidence) {
  const auto view = stored.view();
  return bounds_row(call, view, sample::checked_matches(matches, view ? view->size() : 0),
                    confidence);
}

}  // namespace

SKETCH_TYPE(sample, Sample, parameters, accept_valid<Sample>)
SKETCH_AGGREGATE(sample_weighted_agg, Gives::kSketch, Adder<Sample, parameters, Weights::kGiven>)
SKETCH_INDEX_CLASS(sample, Sample, parameters, kOptions, sample_add_agg_aggregate)
SKETCH_FUNCTION(sample_resize, resize<Sample, changed_parameters>)
SKETCH_FUNCTION(sample_items, items)
SKETCH_FUNCTION(sample_count, count)
SKETCH_FUNCTION(sample_bounds, bounds)

}  // namespace sample_binding
}  // namespace sketch::pg
