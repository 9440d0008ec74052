// One text for all the equal values of a type that prints them differently.
#pragma once

#include <string_view>

#include "pg/items/types.h"

extern "C" {
#include <datatype/timestamp.h>
}

namespace sketch::pg {

// What SQL compares of a citext, and of an interval.
const char* lowered(MayRaise, std::string_view text);
__int128_t microseconds_in(const Interval& span);

// It is null for a type that needs none, and for an array, a composite or a range.
const char* common_text(MayRaise raise, const ItemType& type, Datum value);

}  // namespace sketch::pg
