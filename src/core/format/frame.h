// The first two bytes of every stored value: its kind and its format version.
#pragma once

#include "core/format/bytes.h"

namespace sketch {

// The first stored byte, and the SQL name.
struct Kind {
  char letter;
  const char* name;
};

void write_kind(Writer& writer, Kind kind);
void read_kind(Reader& reader, Kind kind);
// Reports anything wrong with a value on its way in as bad bytes, with the cause as the detail.
[[noreturn]] void refuse_value(Kind kind, const Error& cause);

}  // namespace sketch
