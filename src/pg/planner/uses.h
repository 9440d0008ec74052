// What a query does with the result of each of its aggregates, and so whether an estimate will do.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

// Each use asks more of a value than the one before.
enum class Use {
  // It is shown or sorts the result, after arithmetic that can't fail for a slightly different
  // value.
  kShown,
  // The value, or a sum or a fixed part of such values, is cut to fewer digits or has to fit an
  // integer.
  kRounded,
  // The value, or a sum of such values, divides another.
  kDivides,
  // It is compared with a constant by < or >, or gives an order by which rows may be left out.
  kPicksRows,
  // Anything else, such as a test of equality, a comparison with other data or a subtraction.
  kExact,
};

// The Aggrefs for which no estimate will do, at any level of the query.
List* aggregates_used_exactly(Query* query);

}  // namespace sketch::pg
