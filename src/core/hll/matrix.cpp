#include "core/hll/matrix.h"

#include "core/base/vectorized.h"
#include "core/format/bits.h"

namespace sketch::hll {

void Matrix::extend_to(unsigned columns) {
  const size_t size = columns * column_words();
  if (size > words_.capacity()) {
    // It takes twice as many items to reach each further column, so doubling the room would waste
    // most of it.
    constexpr size_t kSpareColumns = 3;
    words_.reserve(size + kSpareColumns * column_words());
  }
  words_.resize(std::max(size, words_.size()), 0);
}

void Matrix::merge(const Matrix& other, bool has_fixed_ranks) {
  if (other.log2m_ > log2m_) {
    merge_finer(other, has_fixed_ranks);
    return;
  }
  extend_to(other.columns());
  vectorized([&] { or_into(words_, bytes_of(other.words_.data(), other.words_.size())); });
}

// The finer matrix is taken as layers of this one's size. The bits of a hash that numbered its
// layer now begin its rank. So the ranks in layer 0 rise by that many, and all the items of any
// other layer get one rank.
void Matrix::merge_finer(const Matrix& other, bool has_fixed_ranks) {
  const unsigned dropped = other.log2m_ - log2m_;
  extend_to(other.columns() + (has_fixed_ranks ? 0 : dropped));
  for (unsigned j = 0; j < other.columns(); ++j) {
    const std::span<const uint64_t> from = other.column(j);
    for (size_t layer = 0; layer < size_t{1} << dropped; ++layer) {
      const std::span<uint64_t> to = column(has_fixed_ranks ? j
                                            : layer == 0    ? j + dropped
                                                            : std::countr_zero(layer));
      const size_t first_register = layer << log2m_;
      for (size_t i = 0; i < to.size(); ++i) {
        to[i] |= (from[first_register / 64 + i] >> first_register % 64) & full_word();
      }
    }
  }
}

void Matrix::note_full_columns() {
  const auto is_full = [full = full_word()](uint64_t word) { return word == full; };
  while (known_full_ < columns()) {
    const std::span<const uint64_t> next = column(known_full_);
    if (!std::all_of(next.begin(), next.end(), is_full)) {
      break;
    }
    ++known_full_;
  }
  // With only a few full columns, the test would be mispredicted too often to pay.
  constexpr unsigned kFewestToSkip = 4;
  in_full_columns_ = known_full_ >= kFewestToSkip ? bits_of_full_columns() : 0;
}

ColumnCounts Matrix::counts() const {
  return vectorized([&] {
    ColumnCounts counts{};
    for (unsigned j = 0; j < columns(); ++j) {
      counts[j] = count_ones(column(j));
    }
    return counts;
  });
}

void Matrix::fill_downward(unsigned ranks) {
  for (unsigned j = std::min(columns(), top_column(log2m_)); j > 1; --j) {
    or_into(column(j - 2), bytes_of(column(j - 1).data(), column_words()));
  }
  if (ranks < columns()) {
    words_.resize(ranks * column_words());
    known_full_ = 0;
    in_full_columns_ = 0;
  }
}

Vector<uint8_t> Matrix::highest_ranks(Arena* arena) const {
  Vector<uint8_t> ranks(registers(), 0, arena);
  for (size_t i = 0; i < column_words(); ++i) {
    uint64_t ranked = 0;
    for (unsigned rank = std::min(columns(), top_column(log2m_)); rank > 0; --rank) {
      const uint64_t highest = column(rank - 1)[i] & ~ranked;
      for_each_one(highest, [&](unsigned bit) { ranks[i * 64 + bit] = rank; });
      ranked |= highest;
    }
  }
  return ranks;
}

}  // namespace sketch::hll
