// Bit strings. Bit i is in byte i / 8, counted from the low end.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "core/format/bytes.h"

namespace sketch {

constexpr size_t bytes_for(size_t bits) { return (bits + 7) / 8; }
constexpr unsigned width_of(uint64_t value) { return 64 - std::countl_zero(value); }

// Width is at most 63.
constexpr uint64_t low_bits(uint64_t value, unsigned width) {
  return value & ((uint64_t{1} << width) - 1);
}

// One unaligned load gives at least this many bits from any offset.
constexpr unsigned kWindowBits = 56;

// The bits from `offset` on; zeros past the end.
inline uint64_t window_at(Bytes bytes, size_t offset) {
  const size_t first = offset / 8;
  uint64_t word = 0;
  if (first + sizeof word <= bytes.size()) [[likely]] {
    word = load_as<uint64_t>(&bytes[first]);
  } else {
    for (size_t i = bytes.size(); i > first; --i) {
      word = word << 8 | bytes[i - 1];
    }
  }
  return word >> (offset % 8);
}

// Width is at most 63.
inline uint64_t bits_at(Bytes bytes, size_t offset, unsigned width) {
  uint64_t value = window_at(bytes, offset);
  if (width > kWindowBits) [[unlikely]] {
    value |= window_at(bytes, offset + kWindowBits) << kWindowBits;
  }
  return low_bits(value, width);
}

// The bytes that cover some bits of a region. The first of those is their bit offset % 8.
inline Bytes load_bits(const Region& region, size_t offset, size_t count) {
  return region.part(offset / 8, bytes_for(offset % 8 + count)).load();
}

// For each byte, the position of its first one, its second, and so on.
inline constexpr auto kOnesInByte = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned rest = byte, ones = 0; rest != 0; rest &= rest - 1, ++ones) {
      table[byte][ones] = std::countr_zero(rest);
    }
  }
  return table;
}();

// The position of the one that has `earlier` ones below it. The word must have that many.
inline unsigned position_of_one(uint64_t word, unsigned earlier) {
  unsigned position = 0;
  for (const unsigned half : {32U, 16U, 8U}) {
    const unsigned below = std::popcount(low_bits(word >> position, half));
    const unsigned is_above = earlier >= below ? ~0U : 0;
    earlier -= below & is_above;
    position += half & is_above;
  }
  return position + kOnesInByte[word >> position & 0xff][earlier];
}

// The offset just after the `count`-th zero from `offset` on.
inline size_t skip_zeros(Bytes bytes, size_t offset, size_t count) {
  for (; count > 0; offset += kWindowBits) {
    const uint64_t zeros = low_bits(~window_at(bytes, offset), kWindowBits);
    const size_t here = std::popcount(zeros);
    if (here >= count) {
      return offset + position_of_one(zeros, count - 1) + 1;
    }
    count -= here;
  }
  return offset;
}

// Calls visit(position) for the first `count` ones.
template <class Visit>
void for_first_ones(Bytes bytes, size_t count, Visit visit) {
  for (size_t base = 0; count > 0; base += kWindowBits) {
    require(base < 8 * bytes.size(), "A list ends too soon.");
    poll_at(base / kWindowBits);
    uint64_t window = low_bits(window_at(bytes, base), kWindowBits);
    const size_t ones = std::min<size_t>(std::popcount(window), count);
    count -= ones;
    for (size_t i = 0; i < ones; ++i, window &= window - 1) {
      visit(base + std::countr_zero(window));
    }
  }
}

// The first bit of each of so many lanes in a word.
constexpr uint64_t lane_starts(unsigned lanes, unsigned width) {
  uint64_t starts = 0;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    starts |= uint64_t{1} << lane * width;
  }
  return starts;
}

// Compares all lanes with a value at once. The lowest one of the result is the top bit of the first
// equal lane, because subtracting one borrows through a lane only where it is zero.
constexpr uint64_t equal_lanes(uint64_t word, uint64_t value, uint64_t starts, unsigned width) {
  const uint64_t differences = word ^ value * starts;
  return (differences - starts) & ~differences & starts << (width - 1);
}

template <class Visit>
void for_each_one(uint64_t word, Visit visit) {
  for (; word != 0; word &= word - 1) {
    visit(static_cast<unsigned>(std::countr_zero(word)));
  }
}

inline size_t count_ones(std::span<const uint64_t> words) {
  size_t ones = 0;
  for (const uint64_t word : words) {
    ones += std::popcount(word);
  }
  return ones;
}

// `bytes` holds whole words, and no more than `words` does.
inline void or_into(std::span<uint64_t> words, Bytes bytes) {
  for (size_t i = 0; i < bytes.size() / sizeof(uint64_t); ++i) {
    words[i] |= load_as<uint64_t>(&bytes[i * sizeof(uint64_t)]);
  }
}

class BitWriter {
 public:
  explicit BitWriter(Writer& writer) : writer_(writer) {}

  // The value must fit the width, which is at most 63.
  void put(uint64_t value, unsigned width) {
    pending_ |= value << filled_;
    filled_ += width;
    if (filled_ >= 64) {
      writer_.fixed(pending_);
      filled_ -= 64;
      pending_ = value >> (width - filled_);
    }
  }

  void zeros(size_t count) {
    for (; count > kWindowBits; count -= kWindowBits) {
      put(0, kWindowBits);
    }
    put(0, count);
  }

  // That many zeros, then a one.
  void unary(size_t count) {
    if (count > kWindowBits) [[unlikely]] {
      zeros(count);
      count = 0;
    }
    put(uint64_t{1} << count, count + 1);
  }

  // Pads with zeros to the end of a byte.
  void finish() {
    writer_.bytes(object_bytes(pending_).first(bytes_for(filled_)));
    pending_ = 0;
    filled_ = 0;
  }

 private:
  Writer& writer_;
  uint64_t pending_ = 0;
  unsigned filled_ = 0;
};

}  // namespace sketch
