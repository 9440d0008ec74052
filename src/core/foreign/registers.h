// What the readers of other systems' HyperLogLog registers share.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

class RegisterImport {
 public:
  // Any rank above `highest` is taken to be `highest`.
  RegisterImport(Arena* arena, HllParameters parameters, unsigned highest)
      : matrix_(arena, parameters.log2m()),
        parameters_(parameters),
        highest_(std::min(highest, top_column(parameters.log2m()))) {}

  size_t registers() const { return matrix_.registers(); }

  void set(size_t register_index, unsigned rank) {
    poll_at(register_index);
    if (rank > 0) {
      matrix_.add(hash_at(register_index, std::min(rank, highest_) - 1, matrix_.log2m()));
    }
  }

  Hll finish() && {
    if (matrix_.columns() == 0) {
      return {matrix_.arena(), parameters_};
    }
    // A register at its limit hides how high its item was. Keeping that limit means that adding
    // the item again changes nothing. The items of a foreign scheme are limited as they are hashed.
    const bool is_capped = matrix_.columns() == highest_ && parameters_.scheme() == Scheme::kOwn;
    const uint8_t ceiling = is_capped ? parameters_.log2m() + highest_ : 0;
    return {std::move(matrix_), ceiling, parameters_.scheme()};
  }

 private:
  Matrix matrix_;
  HllParameters parameters_;
  unsigned highest_;
};

}  // namespace sketch::hll
