// The bit matrix, which has a one for each register and rank that an item has had.
//
// The low log2m bits of a hash choose its register, and the trailing zeros of the rest its column.
// Classic HyperLogLog keeps only the highest rank of a register. The bits below it cut the error
// from 1.04 / sqrt(m) to sqrt(6 ln 2) / pi / sqrt(m), which is 0.65 / sqrt(m).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "core/base/memory.h"
#include "core/base/vectorized.h"
#include "core/format/bits.h"

namespace sketch::hll {

constexpr unsigned kMinLog2m = 4;
constexpr unsigned kMaxLog2m = 21;

// The column of the hashes that have no bit set above their register's.
constexpr unsigned top_column(unsigned log2m) { return 64 - log2m; }

constexpr unsigned column_of(uint64_t hash, unsigned log2m) {
  return std::countr_zero(hash >> log2m | uint64_t{1} << top_column(log2m));
}

// Gives a hash that falls on this cell. All such hashes share a cell in any coarser matrix too.
constexpr uint64_t hash_at(uint64_t register_index, unsigned column, unsigned log2m) {
  return register_index | (uint64_t{1} << column) << log2m;
}

using ColumnCounts = std::array<uint32_t, top_column(kMinLog2m) + 1>;

class Matrix {
 public:
  Matrix(Arena* arena, unsigned log2m)
      : words_(arena), log2m_(log2m), log2_words_(std::max(log2m, 6U) - 6) {}

  Arena* arena() const { return words_.get_allocator().arena(); }
  unsigned log2m() const { return log2m_; }
  size_t registers() const { return size_t{1} << log2m_; }
  size_t column_words() const { return size_t{1} << log2_words_; }
  // A word in which every register is set: fewer than 64 registers leave some bits unused.
  uint64_t full_word() const { return ~uint64_t{0} >> (64 - std::min<size_t>(registers(), 64)); }

  // The number of columns in memory. Any later column is all zeros.
  unsigned columns() const { return words_.size() >> log2_words_; }
  void extend_to(unsigned columns);

  std::span<uint64_t> column(unsigned j) { return {&words_[j * column_words()], column_words()}; }
  std::span<const uint64_t> column(unsigned j) const {
    return {&words_[j * column_words()], column_words()};
  }
  uint64_t word(unsigned j, size_t index) const { return j < columns() ? column(j)[index] : 0; }

  // Once the first columns are full, most hashes fall in them, and one test is enough to skip
  // those.
  void add(uint64_t hash) {
    if ((hash & in_full_columns_) != 0) {
      return;
    }
    const unsigned j = column_of(hash, log2m_);
    const size_t register_index = hash & (registers() - 1);
    const size_t index = (size_t{j} << log2_words_) + register_index / 64;
    if (index >= words_.size()) [[unlikely]] {
      extend_to(j + 1);
    }
    const uint64_t bit = uint64_t{1} << register_index % 64;
    const bool fills_word = ~words_[index] == bit;
    words_[index] |= bit;
    if (fills_word) [[unlikely]] {
      note_full_columns();
    }
  }

  // Adds hash_of(key) for each key. While only a few columns are full, the processor can't guess
  // which hashes fall in them, so those are left out first, with no branch.
  template <class Hash>
  void add_all(std::span<const uint64_t> keys, Hash hash_of) {
    vectorized([&] {
      std::array<uint64_t, 1024> left;  // NOLINT(*-member-init): filled just below
      for (size_t start = 0; start < keys.size(); start += left.size()) {
        const uint64_t skipped = bits_of_full_columns();
        size_t count = 0;
#pragma GCC unroll 4
        for (const uint64_t key : keys.subspan(start, std::min(left.size(), keys.size() - start))) {
          const uint64_t hash = left[count] = hash_of(key);
          count += (hash & skipped) == 0 ? 1 : 0;
        }
        std::for_each_n(left.begin(), count, [&](uint64_t hash) { add(hash); });
      }
    });
  }

  // The other matrix may be finer, but not coarser. With fixed ranks, an item has the same rank at
  // every size.
  void merge(const Matrix& other, bool has_fixed_ranks);

  // Looks for more columns that have become all ones, so that adds and merges can skip them.
  void note_full_columns();
  // How many columns, from the first on, have been noted to be all ones.
  unsigned known_full_columns() const { return known_full_; }
  ColumnCounts counts() const;

  // Sets every bit below each register's highest rank, so that OR takes the maximum of two such
  // ranks. No rank is left above `ranks`.
  void fill_downward(unsigned ranks);

  // The highest rank of each register. As in postgresql-hll, the top column counts as no rank.
  Vector<uint8_t> highest_ranks(Arena* arena) const;

 private:
  uint64_t bits_of_full_columns() const {
    return low_bits(UINT64_MAX, std::min<unsigned>(known_full_, top_column(log2m_))) << log2m_;
  }
  void merge_finer(const Matrix& other, bool has_fixed_ranks);

  Vector<uint64_t> words_;
  // A hash with any of these bits falls in a column that is known to be full.
  uint64_t in_full_columns_ = 0;
  uint8_t log2m_;
  uint8_t log2_words_;
  uint8_t known_full_ = 0;
};

}  // namespace sketch::hll
