#include "pg/planner/built_in.h"

#include <algorithm>

extern "C" {
#include <access/transam.h>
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

bool is_one_to_one(const Node* node) {
  return calls_built_in(
      node, {"+", "-", "*", "||", "btrim", "concat", "concat_ws", "lower", "md5", "upper"});
}

}  // namespace sketch::pg
