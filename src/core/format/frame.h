// The first two bytes of every stored value: its kind and its format version.
#pragma once

#include "core/format/bytes.h"

namespace sketch {

// A value is written in the earliest version that can express it, so its bytes never change.
using Version = uint8_t;
constexpr Version kFirstVersion = 1;

struct Kind {
  char letter;
  const char* name;
  Version latest_version = kFirstVersion;
};

void write_kind(Writer& writer, Kind kind, Version version);
Version read_kind(Reader& reader, Kind kind);
// Reports anything wrong with a value on its way in as bad bytes, with the cause as the detail.
[[noreturn]] void refuse_value(Kind kind, const Error& cause);

}  // namespace sketch
