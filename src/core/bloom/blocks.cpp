#include "core/bloom/blocks.h"

#include <type_traits>

#include "core/base/sorting.h"
#include "core/base/vectorized.h"
#include "core/format/bits.h"

namespace sketch::bloom {
namespace {

// The seeds must be roughly in the order of their blocks. There is about one for each cache line of
// the filter, which sets the pace of the prefetching.
template <class Size>
void set_in_order(BloomParameters parameters, Size block_bits, std::span<uint64_t> words,
                  std::span<const uint64_t> seeds, size_t words_ahead) {
  constexpr size_t kWordsInALine = 8;
  for (const uint64_t seed : seeds) {
    __builtin_prefetch(&words[std::min(words_ahead += kWordsInALine, words.size() - 1)]);
    Positions positions = Positions::from_seed(seed);
    uint64_t* block = &words[positions.next(parameters.blocks) * (block_bits / 64)];
#pragma GCC unroll 4
    for (unsigned i = parameters.hashes; i > 0; --i) {
      const size_t bit = positions.next(block_bits);
      block[bit / 64] |= uint64_t{1} << bit % 64;
    }
  }
}

}  // namespace

// The filter is filled one stretch at a time. In any other order, nearly every bit would miss the
// cache.
void set_bits(const BloomParameters& parameters, Vector<uint64_t>& words,
              Vector<uint64_t>& fingerprints) {
  constexpr size_t kWordsInAStretch = 2048;
  const unsigned stretch_bits = std::clamp(width_of(words.size() / kWordsInAStretch), 1U, 10U);
  const size_t words_ahead = 2 * (words.size() >> stretch_bits);
  Vector<uint64_t> seeds(fingerprints.size(), words.get_allocator());
  vectorized([&] {
    std::transform(fingerprints.begin(), fingerprints.end(), fingerprints.begin(),
                   Positions::seed_of);
    sort_by_digit(fingerprints, seeds, 64 - stretch_bits, stretch_bits);
    // For a block of a known size, the compiler finds each bit with a shift.
    constexpr std::integral_constant<size_t, BloomParameters::kUsualBlockBits> kUsual;
    if (parameters.block_bits() == kUsual) {
      set_in_order(parameters, kUsual, words, seeds, words_ahead);
    } else {
      set_in_order(parameters, parameters.block_bits(), words, seeds, words_ahead);
    }
  });
}

}  // namespace sketch::bloom
