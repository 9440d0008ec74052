#pragma once

#include <optional>

#include "core/base/error.h"

namespace sketch {

// An estimate, with the least and the most that the true value may be.
template <class T>
struct Bounds {
  T lower;
  T estimate;
  T upper;
};

// The same, for a question on which an estimate is withheld where it would only be a guess.
struct CautiousBounds {
  double lower;
  std::optional<double> estimate;
  double upper;
};

inline void check_confidence(double confidence) {
  const bool in_range = confidence > 0 && confidence < 1;
  if (!in_range) {
    throw Error(Fault::kBadParameter, "confidence must be above 0 and below 1, not %.16g",
                confidence);
  }
}

}  // namespace sketch
