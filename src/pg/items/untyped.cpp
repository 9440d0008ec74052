#include "pg/items/untyped.h"

#include "pg/bridge/entry.h"
#include "pg/items/own_type.h"

extern "C" {
#include <access/transam.h>
#include <utils/fmgrprotos.h>
}

namespace sketch::pg {
namespace {

// It differs from textin only by its address, which is how the type is known.
Datum untyped_input(Call call) {
  return server([&] { return textin(call.info()); });
}

}  // namespace

SKETCH_FUNCTION(hll_untyped_in, untyped_input)
// With no family, it is refused within an array or a composite value.
const OwnType hll_untyped_type(sketch_hll_untyped_in, Family::kNone);

bool is_untyped(MayRaise raise, Oid type) {
  return type >= FirstNormalObjectId && OwnType::of(raise, type) == &hll_untyped_type;
}

}  // namespace sketch::pg
