#pragma once

#include "pg/items/types.h"

namespace sketch::pg {

// Some equal values print differently, such as '1 day' and '24 hours'. With kCommon they don't.
enum class Wording { kOwn, kCommon };

// A value's text, in a form that casts back to an equal item in every type of its family: 1.0 is 1,
// a real has the digits of its double precision, and char(n) has no padding. The same holds for the
// members of arrays, composites and ranges. The result is in the database's encoding.
const char* normal_text(MayRaise raise, ItemTypes& types, const ItemType& type, Datum value,
                        Wording wording);

}  // namespace sketch::pg
