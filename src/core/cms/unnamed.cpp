#include "core/cms/unnamed.h"

#include <functional>

namespace sketch::cms {

// An item shows in every row, so the i-th heaviest is at most the i-th largest counter of each.
Unnamed::Unnamed(Arena* arena, const Counts& counts, const Vector<Counted>& named, size_t n)
    : heaviest_(arena) {
  const Vector<uint64_t> left = counts.without(arena, named);
  const size_t width = counts.is_small() ? left.size() : counts.shape().width();
  heaviest_.assign(std::min(n, width), ~uint64_t{0});
  for (size_t start = 0; start < left.size(); start += width) {
    Vector<uint64_t> row(&left[start], &left[start] + width, arena);
    if (const size_t needed = std::max(n, kNoiseRanks.back()) + 1; needed < width) {
      select(row, needed, std::greater());
      row.resize(needed);
    }
    sort(row, std::greater());
    for (size_t i = 0; i < heaviest_.size(); ++i) {
      heaviest_[i] = std::min(heaviest_[i], row[i]);
    }
    for (size_t i = 0; i < noise_.size() && !counts.is_small(); ++i) {
      noise_[i] = std::max(noise_[i], row[std::min(kNoiseRanks[i], width / 2)]);
    }
  }
}

// Items no heavier than the rival can also make a large counter, by colliding. Each further item in
// one counter is about sixteen times rarer, so such a pile exceeds the sixteenth largest counter by
// at most one of them, the 256th by two, and so on.
std::optional<uint64_t> Unnamed::take_if_above(uint64_t rival) {
  for (size_t i = 0; i < noise_.size() && taken_ < heaviest_.size(); ++i) {
    if (heaviest_[taken_] > noise_[i] + uint128{rival} * (i + 1)) {
      return heaviest_[taken_++];
    }
  }
  return std::nullopt;
}

}  // namespace sketch::cms
