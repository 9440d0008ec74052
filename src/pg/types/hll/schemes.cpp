// Sketches that merge with those of DataSketches or Redis, because they hash items as those do.

#include "pg/generic/adder.h"
#include "pg/types/hll/binding.h"

extern "C" {
#include <utils/builtins.h>
}

namespace sketch::pg {
namespace {

std::optional<uint64_t> foreign_hash_of(hll::Scheme scheme, ItemReader& items, Datum value) {
  if (const std::optional<int64_t> integer = items.integer(value)) {
    return foreign_hash(scheme, *integer);
  }
  if (!is_text(items.family()) && items.family() != Family::kBytea) {
    throw Error(Fault::kWrongType, "an hll of the %s scheme cannot take items of type %s",
                name_of(scheme), server([&] { return format_type_be(items.type().declared); }))
        .with_hint("Cast the item to bigint, text or bytea, whichever the other system was given.");
  }
  return foreign_hash(scheme, items.contents(value));
}

// [log2m]
HllParameters datasketches_parameters(ParameterList list) {
  constexpr hll::Scheme kScheme = hll::Scheme::kDataSketches;
  return HllParameters(list.get<int32>(0, "log2m").value_or(hll::default_log2m(kScheme)), kScheme);
}

HllParameters redis_parameters(ParameterList /*none*/) {
  return HllParameters(hll::kRedisLog2m, hll::Scheme::kRedis);
}

// With no rows there is no state, and so no log2m. A sketch without one merges with any size.
template <hll::Scheme kScheme>
NullableDatum finish_in_scheme(Call call, State<Hll>* state) {
  return state != nullptr ? finish(call, state) : store(Hll(call_arena(), HllParameters(kScheme)));
}

}  // namespace

void add_foreign_item(Hll& sketch, ItemReader& items, Datum value) {
  if (const std::optional<uint64_t> hash = foreign_hash_of(sketch.scheme(), items, value)) {
    sketch.add_foreign(*hash);
  }
}

SKETCH_AGGREGATE(hll_datasketches_agg, Gives::kSketch, Adder<Hll, datasketches_parameters>)
SKETCH_AGGREGATE(hll_redis_agg, Gives::kSketch, Adder<Hll, redis_parameters>)
SKETCH_FUNCTION(hll_datasketches_finish, finish_in_scheme<hll::Scheme::kDataSketches>)
SKETCH_FUNCTION(hll_redis_finish, finish_in_scheme<hll::Scheme::kRedis>)

}  // namespace sketch::pg
