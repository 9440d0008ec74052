#include "core/foreign/systems.h"

#include <charconv>

namespace sketch::hll {

std::optional<Hll> import_foreign(Arena* arena, Bytes value) {
  const auto import = is_postgresql_hll(value) ? import_postgresql_hll
                      : is_datasketches(value) ? import_datasketches
                      : is_redis(value)        ? import_redis
                                               : nullptr;
  try {
    return import != nullptr ? std::optional(import(arena, value)) : std::nullopt;
  } catch (const Error& cause) {
    refuse_value(kKindOf<Hll>, cause);
  }
}

void export_foreign(Writer& writer, const Hll& sketch, const StorageOptions& options) {
  switch (sketch.scheme()) {
    case Scheme::kOwn:
      return export_postgresql_hll(writer, sketch, options);
    case Scheme::kDataSketches:
      return export_datasketches(writer, sketch);
    case Scheme::kRedis:
      return export_redis(writer, sketch);
  }
}

std::optional<uint64_t> foreign_hash(Scheme scheme, Bytes bytes) {
  return scheme == Scheme::kRedis ? redis_hash(bytes) : datasketches_hash(bytes);
}

// A client sends Redis a number as its decimal text.
std::optional<uint64_t> foreign_hash(Scheme scheme, int64_t number) {
  if (scheme != Scheme::kRedis) {
    return foreign_hash(scheme, object_bytes(number));
  }
  std::array<char, sizeof "-9223372036854775808"> text{};
  const char* end = std::to_chars(text.begin(), text.end(), number).ptr;
  return foreign_hash(scheme, bytes_of(text.data(), end - text.data()));
}

}  // namespace sketch::hll
