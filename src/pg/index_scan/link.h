// The functions of a time that are known well enough to tell, from the two ends of a span, what
// they give in between.
#pragma once

#include <optional>

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// True if the expression uses one of so many time keys.
bool uses_time(const void* expression, size_t time_keys);

// One call, of which one argument depends on the time. It changes nothing, and gives NULL if
// one of its first three arguments is NULL.
struct Link {
  enum class Rule {
    // Its results keep the order of its inputs, or reverse it.
    kOrdered,
    // It adds an offset, which may change at some moments.
    kShift,
    // It truncates in the time zone that is its third argument.
    kTruncationInZone,
    // It depends only on which minute, hour or day the time is in, by a unit or by a format.
    kField,
    kFormat,
    // It compares the time with a bound, or with a range.
    kComparison,
    kContainment,
  };

  // Gives nothing for any other node.
  static std::optional<Link> of(MayRaise, const Node* node, size_t time_keys);

  bool is_edge() const { return rule == Rule::kComparison || rule == Rule::kContainment; }
  Expr* input() const { return as<Expr>(list_nth(arguments, input_argument)); }

  Rule rule;
  Oid function;
  List* arguments;
  int input_argument;
  // It reads the time on the session's clock, which runs backwards when summer time ends.
  bool uses_session_zone;
};

}  // namespace sketch::pg
