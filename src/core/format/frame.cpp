#include "core/format/frame.h"

namespace sketch {
namespace {

constexpr uint8_t kFormatVersion = 1;

}  // namespace

void write_kind(Writer& writer, Kind kind) {
  writer.byte(kind.letter);
  writer.byte(kFormatVersion);
}

void read_kind(Reader& reader, Kind kind) {
  const uint8_t letter = reader.byte();
  if (letter != static_cast<uint8_t>(kind.letter)) {
    throw Error(Fault::kBadBytes, "invalid sketch value")
        .with_detail("It starts with byte 0x%02x, but every %s starts with 0x%02x.", letter,
                     kind.name, kind.letter);
  }
  const uint8_t version = reader.byte();
  if (version != kFormatVersion) {
    throw Error(Fault::kBadBytes, "invalid sketch value")
        .with_detail("It has format version %d, and this release reads version %d.", version,
                     kFormatVersion);
  }
}

void refuse_value(Kind kind, const Error& cause) {
  if (cause.fault() == Fault::kOutOfMemory) {
    throw Error(cause);
  }
  const Error error(Fault::kBadBytes, "invalid %s value", kind.name);
  if (cause.fault() == Fault::kBadBytes) {
    throw error.with_detail("%s", cause.detail());
  }
  throw error.with_detail("It breaks a rule: %s.", cause.what());
}

}  // namespace sketch
