// SQL values of any type within a summary. They keep the bytes that they have in a table.
#pragma once

#include "pg/bridge/datum.h"

namespace sketch::pg {

void write_value(Writer& writer, NullableDatum value, ValueType type);
// A value that is passed by reference is copied to the call's arena.
NullableDatum read_value(Reader& reader, ValueType type);
void skip_value(Reader& reader);

}  // namespace sketch::pg
