// How each kind of expression uses its operands. Only the kinds that are named here let an estimate
// through, so any other, or one of a later server, keeps its operands exact.
#pragma once

#include "pg/planner/uses.h"

namespace sketch::pg {

// The use of one operand of an operator whose result is only shown.
Use use_of_operand(const Node* call, const Node* other, bool is_second);

// The use of the operands of a node that treats them all alike.
Use use_within(const Node* node, Use use);

}  // namespace sketch::pg
