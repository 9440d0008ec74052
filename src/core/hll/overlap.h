// How many items two sketches share.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

// The sketches are compared cell by cell. That is far more exact for a small overlap or a small
// difference than subtracting the estimate of their union would be.
class Overlap {
 public:
  Overlap(Arena* arena, const Hll& a, const Hll& b);

  // These two give nothing if their 95% bounds span more than half of the set in question.
  std::optional<double> intersection() const;
  std::optional<double> only_in_first() const;
  // 1 for two empty sets, which are equal.
  double jaccard() const;
  Bounds intersection_bounds(double confidence) const;

 private:
  // The cells of one column that both sketches know, by where they are set.
  struct Column {
    double weight;
    double neither;
    double only_a;
    double only_b;
    double both;
  };

  struct Fit {
    double log_likelihood;
    double slope;
  };

  void compare_lists(const Hll& a, const Hll& b);
  void compare_matrices(Arena* arena, const Hll& a, const Hll& b);
  Fit fit(double shared) const;
  // How far below and above the likeliest number the shared items can plausibly be.
  std::pair<double, double> reach(double confidence) const;
  double likeliest_intersection() const;
  double most_shared() const { return std::min(a_, b_); }
  // From the sizes that were compared to those that hll_cardinality() gives.
  double as_reported(double shared) const;

  Estimate reported_a_;
  Estimate reported_b_;
  double a_ = 0;
  double b_ = 0;
  double shared_ = 0;
  // The part of the error that the likelihood doesn't show.
  double deviation_ = 0;
  // The items in either, if both sketches are lists.
  Estimate either_;
  Vector<Column> columns_;
};

}  // namespace sketch::hll
