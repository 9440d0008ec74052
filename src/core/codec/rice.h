// Rice codes: within a few percent of the entropy for the gaps between random positions.
//
// All the low bits come first and all the unary parts after them. A decoder then finds each code
// without waiting for the one before, and the processor overlaps them.
#pragma once

#include <span>

#include "core/codec/bits.h"

namespace sketch {

// The best number of low bits for the gaps between `count` positions out of `range`.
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

// Calls visit(value) for each, and returns the number of bytes that they took.
template <class Visit>
size_t read_rice(Bytes bytes, size_t count, unsigned width, Visit visit) {
  size_t low_offset = 0;
  size_t unary_end = 0;
  for_first_ones(bytes, count * width, count, [&](size_t one) {
    visit((one - unary_end) << width | low_bits(window_at(bytes, low_offset), width));
    low_offset += width;
    unary_end = one + 1;
  });
  return bytes_for(low_offset + unary_end);
}

}  // namespace sketch
