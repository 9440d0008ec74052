// Knows the server's own functions and operators by name, whatever types they take.
#pragma once

#include <initializer_list>
#include <string_view>

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// True if the node calls a built-in operator, function, aggregate or window function of such a
// name.
bool calls_built_in(const Node* node, std::initializer_list<std::string_view> names);

// True for an OpExpr or a FuncExpr that gives different results for nearly all different values.
bool is_one_to_one(const Node* node);

}  // namespace sketch::pg
