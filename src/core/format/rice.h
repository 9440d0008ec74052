// Rice codes: within a few percent of the entropy for the gaps between random positions.
//
// All the low bits come first and all the unary parts after them. A decoder then finds each code
// without waiting for the one before, and the processor overlaps them.
#pragma once

#include <array>
#include <span>

#include "core/format/bits.h"

namespace sketch {

// The best number of low bits for the gaps between `count` positions out of `range`. For a density
// p, that is the floor of log2(2 ln(phi) / -ln(1 - p)), where phi is the golden ratio. Here
// 2 ln(phi) = 0.9624 is taken as 123 / 128, and 1 / -ln(1 - p) as 1 / p - 1 / 2.
constexpr unsigned rice_width(size_t count, size_t range) {
  return width_of(((range - count / 2) * 123 / (128 * count)) | 1) - 1;
}

inline void write_rice(Writer& writer, std::span<const uint32_t> values, unsigned width) {
  BitWriter bits(writer);
  for (const uint32_t value : values) {
    bits.put(low_bits(value, width), width);
  }
  for (const uint32_t value : values) {
    bits.unary(value >> width);
  }
  bits.finish();
}

// For each byte, how many zeros come before its first one, its second, and so on.
constexpr auto kZerosBeforeOnes = [] {
  std::array<std::array<uint16_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned rest = byte, ones = 0; rest != 0; rest &= rest - 1, ++ones) {
      table[byte][ones] = std::countr_zero(rest) - ones;
    }
  }
  return table;
}();

// Calls visit(index, sum) with the sum of the values so far, and returns the number of bytes that
// they took. Damaged bytes can give any sums.
template <class Visit>
size_t read_rice_sums(Bytes bytes, size_t count, unsigned width, Visit visit) {
  constexpr size_t kBatch = 1024;
  const size_t lows_in_window = kWindowBits / std::max(width, 1U);
  size_t next_byte = count * width / 8;
  // The low bits that share the first byte are read as zeros, and taken off beforehand.
  unsigned unary_bits = 0xff << count * width % 8;
  uint32_t zeros = -(count * width % 8);
  uint32_t low_sum = 0;

  for (size_t done = 0, found = 0; done < count; done += found) {
    poll_at(done / kBatch);
    std::array<uint32_t, kBatch + 8> high_sums;  // NOLINT(*-member-init): filled just below
    for (found = 0; found < std::min(count - done, kBatch); unary_bits = 0xff) {
      require(next_byte < bytes.size(), "A list ends too soon.");
      const uint8_t byte = bytes[next_byte++] & unary_bits;
      // Writing eight entries whatever the byte holds takes one vector store, and no branch.
      for (size_t i = 0; i < 8; ++i) {
        high_sums[found + i] = (zeros + kZerosBeforeOnes[byte][i]) << width;
      }
      found += std::popcount(byte);
      zeros += 8 - std::popcount(byte);
    }
    found = std::min(found, count - done);
    for (size_t i = 0; i < found;) {
      uint64_t lows = window_at(bytes, (done + i) * width);
      for (const size_t end = std::min(found, i + lows_in_window); i < end; ++i, lows >>= width) {
        low_sum += low_bits(lows, width);
        visit(done + i, high_sums[i] + low_sum);
      }
    }
  }
  return next_byte;
}

}  // namespace sketch
