#include "core/format/frame.h"

namespace sketch {

void write_kind(Writer& writer, Kind kind, Version version) {
  writer.byte(kind.letter);
  writer.byte(version);
}

Version read_kind(Reader& reader, Kind kind) {
  const uint8_t letter = reader.byte();
  if (letter != static_cast<uint8_t>(kind.letter)) {
    throw Error(Fault::kBadBytes, "invalid sketch value")
        .with_detail("It starts with byte 0x%02x, but every %s starts with 0x%02x.", letter,
                     kind.name, kind.letter);
  }
  const Version version = reader.byte();
  require(version >= kFirstVersion, "There is no format version 0.");
  if (version > kind.latest_version) {
    throw Error(Fault::kBadBytes, "%s value has an unknown format version", kind.name)
        .with_detail("It has format version %d, and this release reads up to version %d.", version,
                     kind.latest_version)
        .with_hint("Upgrade to the release of sketch that wrote the value.");
  }
  return version;
}

void refuse_value(Kind kind, const Error& cause) {
  if (cause.fault() == Fault::kOutOfMemory) {
    throw Error(cause);
  }
  const Error error(Fault::kBadBytes, "invalid %s value", kind.name);
  if (cause.fault() == Fault::kBadBytes) {
    throw error.with_detail("%s", cause.detail()).with_hint("%s", cause.hint());
  }
  throw error.with_detail("It breaks a rule: %s.", cause.what());
}

}  // namespace sketch
