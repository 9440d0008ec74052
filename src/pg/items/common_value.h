// One value to stand for all those that are equal to it.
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

// Equal values give the same float, citext, interval or jsonb. Any other type is left as it is.
Datum common_value(MayRaise raise, const ItemType& type, Datum value);

}  // namespace sketch::pg
