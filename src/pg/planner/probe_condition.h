// A condition such as bloom_contains(filter, column), or its negation, whose sketch is the same
// for all the rows of a scan.
#pragma once

#include <optional>

#include "pg/bridge/nodes.h"
#include "pg/generic/own_probe.h"

namespace sketch::pg {

struct ProbeCondition {
  // Gives nothing for any other condition.
  static std::optional<ProbeCondition> of(Expr* condition);

  Expr* sketch() const { return as<Expr>(linitial(call->args)); }

  FuncExpr* call;
  const OwnProbe* probe;
  bool is_negated;
};

}  // namespace sketch::pg
