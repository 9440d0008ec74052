#include "core/bloom/bloom.h"

#include "pg/types/filter.h"

namespace sketch::pg::bloom_binding {
namespace {

NullableDatum intersect(Call /*call*/, const Stored<Bloom>& a, const Stored<Bloom>& b) {
  if (a.is_null() || b.is_null()) {
    return to_datum(std::nullopt);
  }
  const std::optional<Bloom> other = b.load();
  return changed(a, [&](Bloom& filter) {
    filter.intersect(other ? *other : Bloom(call_arena(), filter.parameters()));
  });
}

std::optional<double> cardinality(Call /*call*/, const Stored<Bloom>& stored) {
  const std::optional<Bloom> filter = stored.load();
  return filter ? filter->cardinality() : 0;
}

NullableDatum info(Call call, const Stored<Bloom>& stored) {
  const FilterInfo<Bloom> info(stored);
  const Bloom::Load load = info.content(&Bloom::load);
  const auto items = static_cast<uint64_t>(load.items);
  const bool is_countable = !info.content(&Bloom::is_intersected);
  return make_row(call, info.capacity(), info.error_rate(), info.family(), info.form(),
                  is_countable ? std::optional(items) : std::nullopt, info.bytes(), load.error_rate,
                  info.room_with(items), info.limit(&BloomParameters::bits),
                  info.limit(&BloomParameters::hashes));
}

}  // namespace

SKETCH_TYPE(bloom, Bloom, filter_parameters<BloomParameters>, accept_valid<Bloom>)
SKETCH_FUNCTION(bloom_resize, resize<Bloom, changed_parameters<BloomParameters>>)
SKETCH_FUNCTION(bloom_contains, contains<Bloom>)
SKETCH_FUNCTION(bloom_contains_any, contains_any<Bloom>)
SKETCH_FUNCTION(bloom_intersect, intersect)
SKETCH_FUNCTION(bloom_cardinality, cardinality)
SKETCH_FUNCTION(bloom_info, info)

}  // namespace sketch::pg::bloom_binding
