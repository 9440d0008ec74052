// How many items are in all of some sets, and not in another.
#pragma once

#include "core/hll/regions.h"

namespace sketch::hll {

// Lists are compared item by item, and matrices cell by cell. That is far more exact for a small
// overlap than adding and subtracting the estimates of unions would be.
class Overlap {
 public:
  // The work doubles with each further set.
  static constexpr size_t kMostSets = 12;

  // Refuses a parameter of this name that has too many sketches.
  static void check_count(const char* name, size_t sketches);

  // Throws if `all_of` is empty. The sketches need not outlive this.
  Overlap(Arena* arena, std::span<const Hll> all_of, const Hll* none_of = nullptr);

  double estimate() const;
  Bounds<double> bounds(double confidence);
  // These withhold an estimate that can't be told.
  std::optional<double> told_estimate();
  CautiousBounds told(const Bounds<double>& shown);

 private:
  // Whether the estimate may be shown beside these bounds. It may not if the 95% bounds span more
  // than half of the smallest set in `all_of`, or if it is 0 and the overlap may not be tiny.
  bool can_tell(const Bounds<double>& shown);
  double smallest_without_excluded() const;

  Estimate smallest_;
  // The answer, where it is that of one sketch or of lists alone.
  Estimate plain_;
  // The estimate over all the lists, whose collisions say how many items they may have confused.
  Estimate all_listed_;
  std::optional<Regions> regions_;
  Members wanted_ = 0;
  // This factor makes the fitted size of the smallest set agree with hll_cardinality().
  double scale_ = 1;
  double known_confidence_ = 0;
  Bounds<double> known_bounds_{};
};

// The items in both, as a share of those in either. It is 1 for two empty sets, which are equal.
double jaccard(Arena* arena, const Hll& a, const Hll& b);

// Withholds an index of 0, where an intersection of 0 would be withheld.
std::optional<double> told_jaccard(Arena* arena, const Hll& a, const Hll& b);

// The overlap of the first sketch, of the first two, and so on. It never rises.
Vector<CautiousBounds> funnel(Arena* arena, std::span<const Hll> steps, double confidence);

}  // namespace sketch::hll
