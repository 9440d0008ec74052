#pragma once

#include "core/format/bytes.h"

namespace sketch::hll {

// The first word of Austin Appleby's MurmurHash3_x64_128, which is postgresql-hll's hash.
uint64_t murmur3(Bytes bytes, uint32_t seed);

}  // namespace sketch::hll
