#include "core/bloom/layout.h"

#include <algorithm>
#include <cmath>

#include "core/base/power.h"
#include "core/format/bits.h"

namespace sketch {
namespace {

// The chance that an item which was never added finds all its bits set, averaged over the binomial
// number of items in its block. The sum starts at the likeliest number and goes each way until the
// terms vanish.
double rate_of_full_blocks(const BloomLayout& layout) {
  const uint64_t items = layout.target.capacity;
  const double stays_zero = power(1 - 1 / static_cast<double>(layout.block_bits()), layout.hashes);
  const auto rate_with = [&](uint64_t load) {
    return power(1 - power(stays_zero, load), layout.hashes);
  };
  const auto odds_of_one_more = [&](uint64_t load) {
    return static_cast<double>(items - load) / static_cast<double>(load + 1) / (layout.blocks - 1);
  };
  constexpr double kNegligible = 1e-18;
  const uint64_t likeliest = items / layout.blocks;
  double rates = rate_with(likeliest);
  double weights = 1;
  double weight = 1;
  for (uint64_t load = likeliest; load < items && weight > kNegligible; weights += weight) {
    weight *= odds_of_one_more(load++);
    rates += weight * rate_with(load);
  }
  weight = layout.blocks > 1 ? 1 : 0;
  for (uint64_t load = likeliest; load > 0 && weight > kNegligible; weights += weight) {
    weight /= odds_of_one_more(--load);
    rates += weight * rate_with(load);
  }
  return rates / weights;
}

}  // namespace

void BloomLayout::choose_sizes() {
  const double error_rate = target.error_rate;
  const auto items = static_cast<double>(target.capacity);
  // Four spare bits keep equal fingerprints to a sixteenth of the error rate.
  fingerprint_bits = width_of(static_cast<uint64_t>(std::ceil(items / error_rate)) - 1) + 4;
  // The best number is -log2 of the rate that the bits must reach, which is about 0.9 of the whole.
  hashes = std::lround(-std::log2(0.9 * error_rate));

  const double k = hashes;
  const auto bits_at_rate = [&](double rate) {
    return -k * items / std::log1p(-std::pow(rate, 1 / k));
  };
  // The classic size gives the rate only on average, and in theory. Aim lower by what is lost to
  // equal fingerprints, and by three standard deviations of the share of bits that get set.
  // With half of m bits set, one deviation is sqrt(1 - ln 2) / sqrt(m) = 0.554 / sqrt(m) of that
  // share, and the rate is its k-th power.
  const double rate = (error_rate - std::ldexp(items, -fingerprint_bits)) /
                      (1 + 3 * 0.554 * k / std::sqrt(bits_at_rate(error_rate)));
  // Some blocks get more items than others, which raises the rate by less than exp(k^3 / 2b) for
  // blocks of b bits. So a filter with more hashes has larger blocks.
  block_words =
      static_cast<uint32_t>(std::ceil(std::max<double>(kUsualBlockBits, 4 * k * k * k) / 64));
  const double block = 64.0 * block_words;
  const double bits = bits_at_rate(rate / std::exp(k * k * k / (2 * block)));
  target.check_size(kKind, bits);

  constexpr double kFewestBlocks = 32;
  if (bits < kFewestBlocks * block) {
    blocks = 1;
    block_words = static_cast<uint32_t>(std::ceil(bits_at_rate(rate) / 64));
  } else {
    blocks = static_cast<uint32_t>(std::ceil(bits / block));
  }
}

void BloomLayout::read_sizes(Reader& reader) {
  fingerprint_bits = reader.varint_in(1, 63);
  hashes = reader.varint_in(1, 63);
  blocks = reader.varint_in(1, kMaxSketchBytes);
  block_words = reader.varint_in(1, kMaxSketchBytes);
  target.check_stored_size(static_cast<double>(bits()));
}

void BloomLayout::write_sizes(Writer& writer) const {
  writer.varint(hashes);
  writer.varint(blocks);
  writer.varint(block_words);
}

double BloomLayout::rate_at_capacity() const {
  const double equal_fingerprints =
      static_cast<double>(target.capacity) / power(2, fingerprint_bits);
  return rate_of_full_blocks(*this) + equal_fingerprints;
}

}  // namespace sketch
