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
  return HllParameters(list.get<int32>(0, "log2m").value_or(hll::kDataSketchesLog2m),
                       hll::Scheme::kDataSketches);
}

HllParameters redis_parameters(ParameterList /*none*/) {
  return HllParameters(hll::kRedisLog2m, hll::Scheme::kRedis);
}

}  // namespace

void add_foreign_item(Hll& sketch, ItemReader& items, Datum value) {
  if (const std::optional<uint64_t> hash = foreign_hash_of(sketch.scheme(), items, value)) {
    sketch.add_foreign(*hash);
  }
}

SKETCH_AGGREGATE(hll_datasketches_agg, Gives::kSketch, Adder<Hll, datasketches_parameters>)
SKETCH_AGGREGATE(hll_redis_agg, Gives::kSketch, Adder<Hll, redis_parameters>)

}  // namespace sketch::pg
