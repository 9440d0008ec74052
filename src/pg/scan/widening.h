// The cast of a column of integers or reals to double precision, which is how quantiles gets them.
#pragma once

#include <optional>

#include "pg/bridge/nodes.h"
#include "pg/generic/batch.h"

namespace sketch::pg {

// No value can make it fail, so it may be done for rows that a FILTER leaves out.
class Widening {
 public:
  // Gives nothing for any other expression.
  static std::optional<Widening> of(const Expr* expression);

  void apply(const Column& from, Column& to, size_t rows) const;

 private:
  explicit Widening(bool is_of_reals) : is_of_reals_(is_of_reals) {}

  bool is_of_reals_;
};

}  // namespace sketch::pg
