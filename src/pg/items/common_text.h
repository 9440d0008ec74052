// One text for all the equal values of a type that prints them differently.
#pragma once

#include "pg/items/types.h"

namespace sketch::pg {

// It is null for a type that needs none, and for an array, a composite or a range.
const char* common_text(MayRaise raise, const ItemType& type, Datum value);

}  // namespace sketch::pg
