// A time key, and the links that lead from it, as in floor(extract(epoch FROM at) / 3600).
//
// The two ends of a span go through the links, and all other times of the span stay between them.
// So once the ends give one value, every time of the span does.
#pragma once

#include "pg/bridge/datum.h"
#include "pg/index/time_span.h"
#include "pg/index_scan/link.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace sketch::pg {

class Chain {
 public:
  enum class Outcome {
    kOneValue,
    kMayDiffer,
    // The planner gets these two where it can't tell. The first is a comparison with a bound.
    kUpToAnEdge,
    kUnknown,
  };

  // Gives null for any other expression. The planner has no node.
  static Chain* of(MayRaise, Expr* expression, size_t time_keys, PlanState* node);

  size_t time_key() const { return time_key_; }
  // The context has the entry's other keys. Without one, only constants are looked at.
  Outcome over(MayRaise, TimeSpan span, ExprContext* context) const;

 private:
  struct Step;

  size_t time_key_;
  List* steps_;
};

}  // namespace sketch::pg
