#include "core/cms/unnamed.h"

#include <functional>

namespace sketch::cms {

// An item is counted in every counter array. So the count of the i-th heaviest item is at most the
// i-th largest counter of any array.
Unnamed::Unnamed(Arena* arena, const Counts& counts, const Vector<Counted>& named, size_t n)
    : heaviest_(arena), drops_(arena), max_error_(counts.max_error()) {
  const Vector<uint64_t> left = counts.without(arena, named);
  const size_t width = counts.is_small() ? left.size() : counts.layout().width();
  const size_t ranks = std::min(std::max(n, kNoiseRanks.back() + 1), width);
  heaviest_.assign(ranks, ~uint64_t{0});
  Vector<uint64_t> noise(ranks, 0, arena);
  for (size_t start = 0; start < left.size(); start += width) {
    Vector<uint64_t> array(&left[start], &left[start] + width, arena);
    if (ranks < width) {
      select(array, ranks, std::greater());
      array.resize(ranks);
    }
    sort(array, std::greater());
    for (size_t i = 0; i < ranks; ++i) {
      heaviest_[i] = std::min(heaviest_[i], array[i]);
      noise[i] = counts.is_small() ? 0 : std::max(noise[i], array[std::min(i, width / 2)]);
    }
  }
  for (size_t i = 0; i < noise_.size() && ranks > 0; ++i) {
    noise_[i] = noise[std::min(kNoiseRanks[i], ranks - 1)];
  }
  drops_.assign(ranks + 1, 0);
  for (size_t i = ranks / 4; i-- > 0;) {
    const uint64_t below = noise[std::min(2 * i + kNoiseRanks.front(), ranks - 1)];
    drops_[i] = std::max(drops_[i + 1], heaviest_[i] - std::min(heaviest_[i], below));
  }
}

// Several light items that share a counter can pass for one heavy item. Each further item in one
// counter is about sixteen times rarer. So if none is heavier than the rival, their sum exceeds the
// 16th largest counter by at most one rival, the 256th by at most two, and so on. They also can't
// make a drop between counters that is larger than the rival.
std::optional<uint64_t> Unnamed::take_if_above(uint64_t rival) {
  if (taken_ == heaviest_.size()) {
    return std::nullopt;
  }
  bool stands_out = drops_[taken_] > uint128{rival} + max_error_;
  for (size_t i = 0; i < noise_.size(); ++i) {
    stands_out |= heaviest_[taken_] > noise_[i] + uint128{rival} * (i + 1) + max_error_;
  }
  return stands_out ? std::optional(heaviest_[taken_++]) : std::nullopt;
}

}  // namespace sketch::cms
