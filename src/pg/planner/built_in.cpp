#include "pg/planner/built_in.h"

#include <algorithm>

extern "C" {
#include <access/transam.h>
#include <miscadmin.h>
#include <optimizer/clauses.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

Oid callee_of(const Node* node) {
  switch (nodeTag(node)) {
    case T_OpExpr:
      return as<OpExpr>(node)->opno;
    case T_FuncExpr:
      return as<FuncExpr>(node)->funcid;
    case T_Aggref:
      return as<Aggref>(node)->aggfnoid;
    case T_WindowFunc:
      return as<WindowFunc>(node)->winfnoid;
    default:
      return InvalidOid;
  }
}

}  // namespace

bool calls_built_in(const Node* node, std::initializer_list<std::string_view> names) {
  const Oid callee = callee_of(node);
  if (!OidIsValid(callee) || callee >= FirstNormalObjectId) {
    return false;
  }
  const char* name = IsA(node, OpExpr) ? get_opname(callee) : get_func_name(callee);
  return name != nullptr && std::find(names.begin(), names.end(), name) != names.end();
}

List* equalities_in(const Node* condition) {
  check_stack_depth();
  if (condition == nullptr) {
    return NIL;
  }
  if (is_opclause(condition)) {
    return calls_built_in(condition, {"="}) ? list_of({as(condition)}) : NIL;
  }
  const bool all_parts_hold =
      is_andclause(condition) || IsA(condition, List) || IsA(condition, FromExpr) ||
      (IsA(condition, JoinExpr) && as<JoinExpr>(condition)->jointype == JOIN_INNER);
  List* found = NIL;
  for (const Node* part : Each<Node>(all_parts_hold ? children_of(condition) : NIL)) {
    found = list_concat(found, equalities_in(part));
  }
  return found;
}

bool is_one_to_one(const Node* node) {
  return calls_built_in(
      node, {"+", "-", "*", "||", "btrim", "concat", "concat_ws", "lower", "md5", "upper"});
}

const Node* without_casts(const Node* node) {
  while (IsA(node, FuncExpr) && calls_built_in(node, {"float4", "float8", "int8", "numeric"})) {
    node = as(linitial(as<FuncExpr>(node)->args));
  }
  return node;
}

std::string_view text_of_constant(const Node* node) {
  if (!IsA(node, Const) || as<Const>(node)->constisnull) {
    return {};
  }
  Oid output = InvalidOid;
  bool is_varlena = false;
  getTypeOutputInfo(exprType(node), &output, &is_varlena);
  return OidOutputFunctionCall(output, as<Const>(node)->constvalue);
}

bool depends_on_rows(const Node* expression) {
  return any_node(expression, [](const Node* node) {
    return IsA(node, Var) || IsA(node, Aggref) || IsA(node, WindowFunc) || IsA(node, SubLink);
  });
}

// A SubPlan hides the functions that it calls, so it is taken to be volatile.
bool may_have_effects(const void* expression) {
  return contain_volatile_functions(as(expression)) || contain_subplans(as(expression));
}

bool is_guard_against_zero(const Node* node) {
  if (!IsA(node, NullIfExpr)) {
    return false;
  }
  const std::string_view text =
      text_of_constant(without_casts(as(lsecond(as<NullIfExpr>(node)->args))));
  return text == "0" || text == "0.0";
}

}  // namespace sketch::pg
