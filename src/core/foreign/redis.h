// The HyperLogLog of Redis: the string that GET gives for a key of PFADD.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

uint64_t redis_hash(Bytes item);

bool is_redis(Bytes value);
Hll import_redis(Arena* arena, Bytes value);
void export_redis(Writer& writer, const Hll& sketch);

}  // namespace sketch::hll
