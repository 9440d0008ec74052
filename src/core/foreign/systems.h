// One way in to the bytes and hashes of all the other systems.
#pragma once

#include "core/foreign/datasketches.h"
#include "core/foreign/postgresql_hll.h"
#include "core/foreign/redis.h"

namespace sketch::hll {

// Gives nothing if the value is in no other system's format.
std::optional<Hll> import_foreign(Arena* arena, Bytes value);
// Writes the format of the sketch's scheme. The options are postgresql-hll's.
void export_foreign(Writer& writer, const Hll& sketch, const StorageOptions& options);

// These give nothing for an item that the scheme skips.
std::optional<uint64_t> foreign_hash(Scheme scheme, Bytes bytes);
std::optional<uint64_t> foreign_hash(Scheme scheme, int64_t number);

}  // namespace sketch::hll
