// How likely some matrices are, given the sizes of the regions of their sets' Venn diagram.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

// A set of the sketches, with bit i for the i-th. It names the region of the items that are in just
// those sketches, or the pattern of a cell that is set in just those.
using Members = uint32_t;

// Each region's items fall on a cell as a Poisson stream, and the cell's pattern is the union of
// the regions that hit it. So all that matters is how many cells of each column have each pattern.
class Venn {
 public:
  // At least one of the sketches is a matrix, and none is empty.
  Venn(Arena* arena, std::span<const Hll* const> sketches);

  size_t regions() const { return regions_; }
  double registers() const { return registers_; }

  // A first guess at a region's size, from the columns in which items seldom share a cell.
  double rough_size(Members region) const;
  // Minus the log-likelihood, and its slope by each size. Region 0 has no items.
  double misfit(const Vector<double>& sizes, Vector<double>& slopes);

 private:
  void count_patterns(std::span<const Matrix> matrices, Members highest_rank_only,
                      unsigned columns);
  void drop_plain_columns();
  size_t columns() const { return weights_.size(); }

  size_t regions_;
  double registers_ = 0;
  // The chance that an item falls on a given cell of each column.
  Vector<double> weights_;
  // The chance that an item falls in one of the columns that are zero in every sketch.
  double empty_weight_ = 0;
  // Each of these three has an entry for every pattern and column, with those of one pattern
  // together.
  Vector<double> counts_;
  Vector<double> within_;
  Vector<double> work_;
};

}  // namespace sketch::hll
