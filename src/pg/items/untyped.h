// hll_untyped is the type that the server gives to a literal or a parameter that has none, where it
// is the item of an hll. Without it the item would arrive as text, as if the caller had said so.
#pragma once

#include "pg/bridge/server.h"

namespace sketch::pg {

bool is_untyped(MayRaise, Oid type);

}  // namespace sketch::pg
