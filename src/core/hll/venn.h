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
  double rows() const { return rows_; }

  // A first guess at a region's size, from the columns in which items seldom share a cell.
  double rough_size(Members region) const;
  // Minus the log-likelihood, and its slope by each size. Region 0 has no items.
  double misfit(const Vector<double>& sizes, Vector<double>& slopes);

 private:
  void count_patterns(std::span<const Matrix> matrices, Members registers_only, unsigned columns);
  void drop_plain_columns();
  size_t columns() const { return weights_.size(); }

  size_t regions_;
  double rows_ = 0;
  // The chance that an item falls on a given cell of each column.
  Vector<double> weights_;
  // The same, summed over the cells of the dropped columns that nothing hit.
  double empty_weight_ = 0;
  // These three have a row for each pattern, with an entry for each column.
  Vector<double> counts_;
  Vector<double> within_;
  Vector<double> work_;
};

}  // namespace sketch::hll
