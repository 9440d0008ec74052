// The likeliest sizes of the regions of a Venn diagram, and how far from those one of them may be.
#pragma once

#include "core/base/minimize.h"
#include "core/hll/venn.h"

namespace sketch::hll {

class Regions {
 public:
  Regions(Arena* arena, std::span<const Hll* const> sketches);

  double size_of(Members region) const { return sizes_[region]; }
  // The items that are in any of these sketches.
  double union_of(Members members) const;
  // How far the region's size can move, at most by `limit`, until the best fit that is left is z
  // standard deviations worse. A negative limit asks how far it can fall.
  double reach(Members region, double z, double limit);

 private:
  // Fits all sizes but that of `fixed`, and returns the misfit.
  double fit(Vector<double>& sizes, Members fixed, Minimizer& minimizer);

  Venn venn_;
  // Each region's grain, which is about how many of its items it takes to change one cell of the
  // matrices.
  Vector<double> grains_;
  Vector<double> sizes_;
  double least_misfit_;
};

}  // namespace sketch::hll
