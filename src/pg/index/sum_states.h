// The partial states of the server's sum() and avg(), made from a count and a sum.
//
// The states for bigint and numeric have a layout that changes between releases. So they are never
// stored, and only the server's own functions make them.
#pragma once

#include "pg/bridge/server.h"

namespace sketch::pg {

// Each takes at least one value.
Datum state_of_small_integers(MayRaise, int64 count, int64 sum);
Datum state_of_bigints(MayRaise, int64 count, int128 sum);
Datum state_of_numerics(MayRaise, int64 count, Datum sum);

}  // namespace sketch::pg
