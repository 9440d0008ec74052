#include "core/bloom/blocks.h"

#include <numeric>

#include "core/base/vectorized.h"

namespace sketch::bloom {

// A counting sort by block comes first. In any other order, nearly every bit would miss the cache.
void set_bits(const BloomParameters& parameters, Vector<uint64_t>& words,
              const Vector<uint64_t>& fingerprints) {
  Vector<uint32_t> ends(parameters.blocks, 0, words.get_allocator());
  Vector<Positions> sorted(fingerprints.size(), words.get_allocator());
  // Copies, which the compiler needn't read again after every store.
  vectorized([parameters, bytes = reinterpret_cast<uint8_t*>(words.data()), ends = std::span(ends),
              sorted = std::span(sorted), fingerprints = std::span(fingerprints)] {
    for (const uint64_t fingerprint : fingerprints) {
      ++ends[Positions(fingerprint).next(parameters.blocks)];
    }
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    for (const uint64_t fingerprint : fingerprints) {
      Positions positions(fingerprint);
      const size_t block = positions.next(parameters.blocks);
      sorted[ends[block]++] = positions;
    }

    const size_t block_bits = parameters.block_bits();
    for (size_t block = 0, next = 0; block < ends.size(); ++block) {
      poll_at(block);
      const uint8_t* later = bytes + std::min(block + 4, ends.size() - 1) * block_bits / 8;
      for (size_t offset = 0; offset < block_bits / 8; offset += 64) {
        __builtin_prefetch(later + offset);
      }
      for (uint8_t* first = bytes + block * block_bits / 8; next < ends[block]; ++next) {
        Positions positions = sorted[next];
        for (unsigned i = parameters.hashes; i > 0; --i) {
          const size_t bit = positions.next(block_bits);
          first[bit / 8] |= 1U << bit % 8;
        }
      }
    }
  });
}

}  // namespace sketch::bloom
