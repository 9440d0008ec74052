// The dense form of a Bloom filter. A fingerprint's first position is its block, and the others
// are its bits there.
#pragma once

#include "core/bloom/layout.h"

namespace sketch::bloom {

inline bool has_bits(const BloomParameters& parameters, const Region& bits, uint64_t fingerprint) {
  Positions positions(fingerprint);
  const size_t block_bytes = parameters.block_bits() / 8;
  const Bytes block =
      bits.part(positions.next(parameters.blocks) * block_bytes, block_bytes).load();
  // Stopping at the first zero would be a branch that can't be predicted.
  unsigned all = 1;
  for (unsigned i = 0; i < parameters.hashes; ++i) {
    const size_t bit = positions.next(parameters.block_bits());
    all &= block[bit / 8] >> bit % 8;
  }
  return all != 0;
}

// It is quickest with a fingerprint for each cache line. It overwrites the fingerprints.
void set_bits(const BloomParameters& parameters, Vector<uint64_t>& words,
              Vector<uint64_t>& fingerprints);

}  // namespace sketch::bloom
