#include "core/bloom/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/format/bits.h"

namespace sketch {

BloomParameters::BloomParameters(double capacity, double error_rate)
    : target(FilterTarget::checked(capacity, error_rate)) {
  const auto items = static_cast<double>(target.capacity);
  fingerprint_bits = width_of(static_cast<uint64_t>(std::ceil(items / error_rate)) - 1) + 4;
  hashes = std::lround(-std::log2(0.9 * error_rate));

  const double k = hashes;
  const auto bits_at_rate = [&](double rate) {
    return -k * items / std::log1p(-std::pow(rate, 1 / k));
  };
  // The classic size gives the rate only on average, and in theory. Aim lower by what is lost to
  // equal fingerprints, and by three standard deviations of the share of bits that get set.
  const double rate = (error_rate - std::ldexp(items, -fingerprint_bits)) /
                      (1 + 3 * 0.554 * k / std::sqrt(bits_at_rate(error_rate)));
  // Some blocks get more items than others. That costs more with more hashes, so theirs are larger.
  block_words = static_cast<uint32_t>(std::ceil(std::max(4096.0, 4 * k * k * k) / 64));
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

BloomParameters BloomParameters::read(Reader& reader) {
  BloomParameters parameters;
  parameters.target = FilterTarget::read(reader);
  parameters.fingerprint_bits = reader.varint_in(1, 63);
  parameters.hashes = reader.varint_in(1, 63);
  parameters.blocks = reader.varint_in(1, kMaxSketchBytes);
  parameters.block_words = reader.varint_in(1, kMaxSketchBytes);
  return parameters;
}

void BloomParameters::verify() const {
  require(*this == BloomParameters(static_cast<double>(target.capacity), target.error_rate),
          "Its layout does not fit its capacity and error rate.");
}

void BloomParameters::write(Writer& writer) const {
  target.write(writer);
  writer.varint(fingerprint_bits);
  writer.varint(hashes);
  writer.varint(blocks);
  writer.varint(block_words);
}

size_t BloomParameters::list_limit() const {
  // With few bits, bad luck could double the rate before the capacity is reached.
  return std::max(target.list_limit(bits()), size_t{32} * hashes);
}

}  // namespace sketch
