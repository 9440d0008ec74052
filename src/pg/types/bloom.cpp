#include "core/bloom/bloom.h"

#include "core/bloom/info.h"
#include "pg/types/filter.h"

namespace sketch::pg::bloom_binding {
namespace {

NullableDatum intersect(Call /*call*/, const Stored<Bloom>& a, const Stored<Bloom>& b) {
  if (a.is_null() || b.is_null()) {
    return to_datum(std::nullopt);
  }
  return changed(a, [&](Bloom& filter) { filter.intersect(b.load_or_empty()); });
}

std::optional<double> cardinality(Call /*call*/, const Stored<Bloom>& stored) {
  return stored.load_or_empty().cardinality();
}

}  // namespace

SKETCH_TYPE(bloom, Bloom, filter_parameters<BloomParameters>, accept_valid<Bloom>)
SKETCH_FUNCTION(bloom_resize, resize<Bloom, changed_parameters<BloomParameters>>)
SKETCH_FUNCTION(bloom_contains, contains<Bloom>)
SKETCH_FUNCTION(bloom_contains_any, contains_any<Bloom>)
SKETCH_FUNCTION(bloom_intersect, intersect)
SKETCH_FUNCTION(bloom_cardinality, cardinality)

const OwnProbe kContainsProbe(sketch_bloom_contains, contains_each<Bloom>);

}  // namespace sketch::pg::bloom_binding
