// Heavy items that a count-min sketch has counted, but for which it has no candidate.
//
// That happens after a subtraction, or a union with a sketch that kept no candidates. Such an item
// has no name, but it shows as a large count that the candidates do not account for.
#pragma once

#include <array>

#include "core/cms/counts.h"

namespace sketch::cms {

class Unnamed {
 public:
  // `named` has the key and count of each candidate. At most n others will be taken.
  Unnamed(Arena* arena, const Counts& counts, const Vector<Counted>& named, size_t n);

  // The count of the next heaviest, if it is clearly above `rival`. That one is then used up.
  std::optional<uint64_t> take_if_above(uint64_t rival);

 private:
  // How far down each counter array the collision noise is sampled.
  static constexpr std::array<size_t, 3> kNoiseRanks = {16, 256, 4096};

  // Upper bounds on the counts of the items with no name, with the heaviest first.
  Vector<uint64_t> heaviest_;
  // For each rank, this is the largest drop from the count at that rank, or a later one, to the
  // counters at about twice the rank. It finds heavy items that are so many that they would be
  // taken for noise.
  Vector<uint64_t> drops_;
  size_t taken_ = 0;
  uint64_t max_error_;
  // A list of exact counts has no noise.
  std::array<uint64_t, kNoiseRanks.size()> noise_{};
};

}  // namespace sketch::cms
