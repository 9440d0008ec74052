#pragma once

#include "core/format/bytes.h"

namespace sketch::hll {

// Austin Appleby's MurmurHash3_x64_128, which postgresql-hll and DataSketches use.
struct Murmur3 {
  uint64_t first;
  uint64_t second;
};

Murmur3 murmur3(Bytes bytes, uint32_t seed);

// Austin Appleby's MurmurHash64A, which Redis uses.
uint64_t murmur2(Bytes bytes, uint64_t seed);

}  // namespace sketch::hll
