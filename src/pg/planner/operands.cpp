#include "pg/planner/operands.h"

#include <algorithm>

#include "pg/planner/built_in.h"

extern "C" {
#include <catalog/pg_type.h>
}

namespace sketch::pg {
namespace {

bool is_inequality(const Node* call) { return calls_built_in(call, {"<", "<=", ">", ">="}); }

// Adding such an operand, or multiplying by it, may be a subtraction in other words.
bool may_be_negative(const Node* expression) {
  const Node* node = without_casts(expression);
  return calls_built_in(node, {"-"}) || text_of_constant(node).starts_with('-') ||
         (calls_built_in(node, {"*"}) && (may_be_negative(as(linitial(as<OpExpr>(node)->args))) ||
                                          may_be_negative(as(llast(as<OpExpr>(node)->args)))));
}

// x BETWEEN a AND a tests for equality, and so does NOT BETWEEN.
bool has_two_bounds_alike(const Node* node) {
  List* compared = NIL;
  for (const Node* part : Each<Node>(IsA(node, BoolExpr) ? as<BoolExpr>(node)->args : NIL)) {
    if (is_inequality(part)) {
      if (list_member(compared, as<OpExpr>(part)->args)) {
        return true;
      }
      compared = lappend(compared, as<OpExpr>(part)->args);
    }
  }
  return false;
}

// A subscript that depends on rows might be an estimate itself.
bool takes_elements(const Node* node) {
  const auto* taken = as<SubscriptingRef>(node);
  return calls_built_in(node, {"unnest"}) ||
         (IsA(node, SubscriptingRef) && !depends_on_rows(as(taken->refupperindexpr)) &&
          !depends_on_rows(as(taken->reflowerindexpr)));
}

// The result is near the exact one. Unless signs cancel, it is 0 only where that is.
bool picks_or_sums_its_operands(const Node* node) {
  return IsA(node, MinMaxExpr) || calls_built_in(node, {"avg", "max", "min", "sum"}) ||
         calls_built_in(node, {"first_value", "last_value", "lag", "lead"});
}

bool only_shows_its_operands(const Node* node) {
  return (IsA(node, BoolExpr) && !has_two_bounds_alike(node)) || IsA(node, BooleanTest) ||
         IsA(node, RowExpr) || IsA(node, ArrayExpr) ||
         (IsA(node, CoerceViaIO) && (exprType(node) == TEXTOID || exprType(node) == VARCHAROID)) ||
         calls_built_in(node, {"abs", "round", "concat", "format", "to_char", "varchar"}) ||
         calls_built_in(node, {"count", "array_agg", "string_agg"}) ||
         calls_built_in(node, {"json_agg", "json_build_object", "row_to_json", "to_json"}) ||
         calls_built_in(node, {"jsonb_agg", "jsonb_build_object", "to_jsonb"});
}

// A division by a constant of 1 or more makes nothing larger.
bool takes_a_fixed_part(const Node* node) {
  const std::string_view divisor =
      calls_built_in(node, {"/"})
          ? text_of_constant(without_casts(as(llast(as<OpExpr>(node)->args))))
          : "";
  return divisor.find_first_of("123456789") == 0 && divisor.find('-') == std::string_view::npos;
}

// A cast to numeric(p, s) is no more likely to overflow than one to integer, if it leaves as many
// digits.
bool is_cast_with_room(const Node* node) {
  constexpr int kDigitsOfInteger = 10;
  if (!calls_built_in(node, {"numeric"})) {
    return false;
  }
  const NumericSizes sizes(exprTypmod(node));
  return sizes.precision - sizes.scale >= kDigitsOfInteger;
}

}  // namespace

Use use_of_operand(const Node* call, const Node* other, bool is_second) {
  const Oid type = exprType(call);
  if (is_inequality(call)) {
    // count(*) > count(DISTINCT x) asks whether the two are equal.
    return depends_on_rows(other) ? Use::kExact : Use::kPicksRows;
  }
  if (calls_built_in(call, {"/"})) {
    // Unless it is scaled first, count(DISTINCT x) / count(*) only tells whether the two are equal.
    const bool is_all_or_nothing = (type == INT8OID || type == INT4OID) && depends_on_rows(other) &&
                                   !calls_built_in(as(linitial(as<OpExpr>(call)->args)), {"*"});
    return is_second ? Use::kDivides : is_all_or_nothing ? Use::kExact : Use::kShown;
  }
  if (may_be_negative(other)) {
    return Use::kExact;
  }
  if (type == INT8OID && calls_built_in(call, {"*"})) {
    // The product can't overflow while the estimate fits an integer, as the other operand does.
    return exprType(other) == INT8OID ? Use::kExact : Use::kRounded;
  }
  // A literal is a bigint only if it is too large for an integer, so adding one might overflow.
  const bool is_wide = (type == INT8OID && !(IsA(other, Const) && exprType(other) == INT8OID)) ||
                       type == NUMERICOID || type == FLOAT8OID || type == FLOAT4OID ||
                       type == TEXTOID;
  return is_wide && calls_built_in(call, {"+", "*", "||"}) ? Use::kShown : Use::kExact;
}

Use use_within(const Node* node, Use use) {
  switch (nodeTag(node)) {
    case T_List:
    case T_TargetEntry:
    case T_FromExpr:
    case T_JoinExpr:
    case T_RangeTblFunction:
    case T_RelabelType:
    case T_CollateExpr:
    case T_CoalesceExpr:
    case T_CaseExpr:
    case T_NullTest:
      return use;
    default:
      break;
  }
  if (IsA(node, Aggref) && as<Aggref>(node)->aggdistinct != NIL) {
    return Use::kExact;
  }
  if (is_guard_against_zero(node)) {
    return std::max(use, Use::kDivides);
  }
  if (takes_elements(node)) {
    // An array that is only shown may have been put in the order of an estimate.
    return std::max(use, Use::kRounded);
  }
  const bool has_one_operand = IsA(node, FuncExpr) && list_length(as<FuncExpr>(node)->args) == 1;
  if (picks_or_sums_its_operands(node) ||
      (has_one_operand && calls_built_in(node, {"float4", "float8", "numeric"}))) {
    return use;
  }
  if ((has_one_operand && calls_built_in(node, {"int4", "int8"})) || is_cast_with_room(node)) {
    // Rounding may turn an estimate into a divisor of 0.
    const Oid from = exprType(without_casts(as(linitial(as<FuncExpr>(node)->args))));
    const bool rounds = from != INT8OID && from != INT4OID && from != INT2OID;
    return rounds && use == Use::kDivides ? Use::kExact : std::max(use, Use::kRounded);
  }
  if (use == Use::kShown && only_shows_its_operands(node)) {
    return use;
  }
  const bool cuts =
      has_one_operand && calls_built_in(node, {"ceil", "ceiling", "floor", "round", "trunc"});
  return use <= Use::kRounded && (cuts || takes_a_fixed_part(node)) ? Use::kRounded : Use::kExact;
}

}  // namespace sketch::pg
