// Recognises simple expressions. It knows the server's own functions and operators by name,
// whatever types they take.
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

// The OpExprs for = that must all hold if a condition does, or if a FROM clause gives a row.
List* equalities_in(const Node* condition);

// The operand of any casts between numbers.
const Node* without_casts(const Node* node);

// The text of a constant, which is empty for any other node.
std::string_view text_of_constant(const Node* node);

// What the type modifier of a numeric(p, s) says. A negative scale reads as above any precision.
// With no modifier, the precision is negative.
struct NumericSizes {
  explicit NumericSizes(int32 modifier)
      : precision((modifier - VARHDRSZ) >> 16), scale((modifier - VARHDRSZ) & 0xffff) {}

  int32 precision;
  int32 scale;
};

// False for an expression of constants and parameters.
bool depends_on_rows(const Node* expression);

// True if working the expression out again, or in another order, could be noticed.
bool may_have_effects(const void* expression);

// True for NULLIF(x, 0), which guards a division.
bool is_guard_against_zero(const Node* node);

}  // namespace sketch::pg
