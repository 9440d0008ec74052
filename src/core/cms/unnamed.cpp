#include "core/cms/unnamed.h"

#include <functional>

namespace sketch::cms {

// An item shows in every row, so the i-th heaviest is at most the i-th largest counter of each.
Unnamed::Unnamed(Arena* arena, const Counts& counts, const Vector<Counted>& named, size_t n)
    : heaviest_(arena), cliffs_(arena), max_error_(counts.max_error()) {
  const Vector<uint64_t> left = counts.without(arena, named);
  const size_t width = counts.is_small() ? left.size() : counts.shape().width();
  const size_t ranks = std::min(std::max(n, kNoiseRanks.back() + 1), width);
  heaviest_.assign(ranks, ~uint64_t{0});
  Vector<uint64_t> noise(ranks, 0, arena);
  for (size_t start = 0; start < left.size(); start += width) {
    Vector<uint64_t> row(&left[start], &left[start] + width, arena);
    if (ranks < width) {
      select(row, ranks, std::greater());
      row.resize(ranks);
    }
    sort(row, std::greater());
    for (size_t i = 0; i < ranks; ++i) {
      heaviest_[i] = std::min(heaviest_[i], row[i]);
      noise[i] = counts.is_small() ? 0 : std::max(noise[i], row[std::min(i, width / 2)]);
    }
  }
  for (size_t i = 0; i < noise_.size() && ranks > 0; ++i) {
    noise_[i] = noise[std::min(kNoiseRanks[i], ranks - 1)];
  }
  cliffs_.assign(ranks + 1, 0);
  for (size_t i = ranks / 4; i-- > 0;) {
    const uint64_t foot = noise[std::min(2 * i + kNoiseRanks.front(), ranks - 1)];
    cliffs_[i] = std::max(cliffs_[i + 1], heaviest_[i] - std::min(heaviest_[i], foot));
  }
}

// Items no heavier than the rival can also make a large counter, by colliding. Each further item in
// one counter is about sixteen times rarer, so such a pile exceeds the sixteenth largest counter by
// at most one of them, the 256th by two, and so on. Nor do piles make a cliff that is any higher.
std::optional<uint64_t> Unnamed::take_if_above(uint64_t rival) {
  if (taken_ == heaviest_.size()) {
    return std::nullopt;
  }
  bool stands_out = cliffs_[taken_] > uint128{rival} + max_error_;
  for (size_t i = 0; i < noise_.size(); ++i) {
    stands_out |= heaviest_[taken_] > noise_[i] + uint128{rival} * (i + 1) + max_error_;
  }
  return stands_out ? std::optional(heaviest_[taken_++]) : std::nullopt;
}

}  // namespace sketch::cms
