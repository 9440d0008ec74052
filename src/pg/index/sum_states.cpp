#include "pg/index/sum_states.h"

#include <array>
#include <bit>
#include <cstdlib>

#include "pg/bridge/nodes.h"

extern "C" {
#include <catalog/pg_type.h>
#include <nodes/execnodes.h>
#include <utils/array.h>
#include <utils/fmgrprotos.h>
#include <utils/numeric.h>
}

namespace sketch::pg {
namespace {

// One of the server's aggregates with an internal state, called as an Agg node would.
struct Accumulator {
  static constexpr NullableDatum kNoState{0, true};

  static NullableDatum call(MayRaise, PGFunction function, NullableDatum a, NullableDatum b) {
    ExprContext memory{};
    memory.ecxt_per_tuple_memory = CurrentMemoryContext;
    AggState caller{};
    caller.ss.ps.type = T_AggState;
    caller.curaggcontext = &memory;
    LOCAL_FCINFO(info, 2);
    InitFunctionCallInfoData(*info, nullptr, 2, InvalidOid, as(&caller), nullptr);
    info->args[0] = a;
    info->args[1] = b;
    const Datum state = function(info);
    return {state, state == 0};
  }

  // Doubling a state takes a step for each bit of the count, and not one for each value.
  NullableDatum repeated(MayRaise raise, Datum value, uint64 count) const {
    NullableDatum state = kNoState;
    for (uint64 bit = std::bit_floor(count); bit != 0; bit >>= 1) {
      state = call(raise, combine, state, call(raise, combine, kNoState, state));
      state = (count & bit) != 0 ? call(raise, add, state, {value, false}) : state;
    }
    return state;
  }

  Datum serialized(MayRaise raise, NullableDatum a, NullableDatum b) const {
    return call(raise, serialize, call(raise, combine, a, b), kNoState).value;
  }

  PGFunction add;
  PGFunction combine;
  PGFunction serialize;
};

}  // namespace

Datum state_of_small_integers(MayRaise, int64 count, int64 sum) {
  std::array both{Int64GetDatum(count), Int64GetDatum(sum)};
  return PointerGetDatum(
      construct_array(both.data(), both.size(), INT8OID, sizeof(int64), true, TYPALIGN_DOUBLE));
}

// The sum may not fit a bigint, but the whole numbers on each side of the mean do.
Datum state_of_bigints(MayRaise raise, int64 count, int128 sum) {
  const Accumulator bigints{int8_avg_accum, int8_avg_combine, int8_avg_serialize};
  const auto mean = static_cast<int64>(sum / count);
  const auto rest = static_cast<int64>(sum % count);
  const int64 next = mean + (rest > 0 ? 1 : 0) - (rest < 0 ? 1 : 0);
  return bigints.serialized(raise,
                            bigints.repeated(raise, Int64GetDatum(mean), count - std::abs(rest)),
                            bigints.repeated(raise, Int64GetDatum(next), std::abs(rest)));
}

Datum state_of_numerics(MayRaise raise, int64 count, Datum sum) {
  const Accumulator numerics{numeric_avg_accum, numeric_avg_combine, numeric_avg_serialize};
  const Datum zero = NumericGetDatum(int64_to_numeric(0));
  return numerics.serialized(raise, numerics.repeated(raise, sum, 1),
                             numerics.repeated(raise, zero, count - 1));
}

}  // namespace sketch::pg
