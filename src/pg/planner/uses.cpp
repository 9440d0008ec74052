// A use passes down from each expression to its operands, and from each column to the expressions
// that give it. Only the nodes that are named here let an estimate through, so a node of any other
// kind, or of a later server, keeps its operands exact.

#include "pg/planner/uses.h"

#include <algorithm>
#include <array>

#include "pg/planner/built_in.h"

extern "C" {
#include <catalog/pg_type.h>
#include <miscadmin.h>
}

namespace sketch::pg {
namespace {

bool depends_on_rows(const Node* expression) {
  return any_node(expression, [](const Node* node) {
    return IsA(node, Var) || IsA(node, Aggref) || IsA(node, WindowFunc) || IsA(node, SubLink);
  });
}

// The use of one operand of an operator whose result is only shown.
Use use_of_operand(const Node* call, const Node* other, bool is_second) {
  if (calls_built_in(call, {"<", "<=", ">", ">="})) {
    // count(*) > count(DISTINCT x) asks whether the two are equal.
    return depends_on_rows(other) ? Use::kExact : Use::kMeasured;
  }
  if (calls_built_in(call, {"/"})) {
    return is_second ? Use::kMeasured : Use::kShown;
  }
  const Oid type = exprType(call);
  if (type == INT8OID && calls_built_in(call, {"*"})) {
    // The product of two values that fit an integer can't overflow.
    return exprType(other) == INT8OID ? Use::kExact : Use::kMeasured;
  }
  const bool is_wide = type == INT8OID || type == NUMERICOID || type == FLOAT8OID ||
                       type == FLOAT4OID || type == TEXTOID;
  return is_wide && calls_built_in(call, {"+", "*", "||"}) ? Use::kShown : Use::kExact;
}

bool only_shows_its_operands(const Node* node) {
  if (IsA(node, Aggref) && as<Aggref>(node)->aggdistinct != NIL) {
    return false;
  }
  return IsA(node, BoolExpr) || IsA(node, BooleanTest) || IsA(node, MinMaxExpr) ||
         IsA(node, RowExpr) || IsA(node, ArrayExpr) ||
         (IsA(node, CoerceViaIO) && exprType(node) == TEXTOID) ||
         calls_built_in(node, {"abs", "ceil", "floor", "round", "trunc", "concat", "to_char"}) ||
         calls_built_in(node, {"avg", "count", "max", "min", "sum", "array_agg", "string_agg"}) ||
         calls_built_in(node, {"first_value", "last_value", "lag", "lead"}) ||
         calls_built_in(node, {"json_agg", "json_build_object", "row_to_json", "to_json"}) ||
         calls_built_in(node, {"jsonb_agg", "jsonb_build_object", "to_jsonb"});
}

// The use of the operands of a node that treats them all alike.
Use use_within(const Node* node, Use use) {
  switch (nodeTag(node)) {
    case T_List:
    case T_TargetEntry:
    case T_FromExpr:
    case T_JoinExpr:
    case T_RelabelType:
    case T_CollateExpr:
    case T_CoalesceExpr:
    case T_CaseExpr:
    case T_NullTest:
      return use;
    default:
      break;
  }
  // A cast with a precision, as to numeric(4), has a second argument and may overflow.
  if (IsA(node, FuncExpr) && list_length(as<FuncExpr>(node)->args) == 1) {
    if (calls_built_in(node, {"float4", "float8", "numeric"})) {
      return use;
    }
    if (calls_built_in(node, {"int4", "int8"})) {
      return std::max(use, Use::kMeasured);
    }
  }
  return use == Use::kShown && only_shows_its_operands(node) ? use : Use::kExact;
}

class UseFinder {
 public:
  explicit UseFinder(Use least) : least_(least) {}

  List* found() const { return found_; }

  void visit(Node* node, const Scope* scope, Use use) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (node == nullptr) {
      return;
    }
    if (IsA(node, Aggref) && use >= least_) {
      found_ = lappend(found_, node);
    }
    if (IsA(node, Query)) {
      visit_query(as<Query>(node), scope);
    } else if (IsA(node, Var)) {
      // Every expression is visited as shown when its own query is.
      follow(use != Use::kShown ? sources_of(as<Var>(node), scope) : NIL, use);
    } else if (IsA(node, SubLink)) {
      visit_subquery(*as<SubLink>(node), scope, use);
    } else if (IsA(node, OpExpr) && use == Use::kShown &&
               list_length(as<OpExpr>(node)->args) == 2) {
      Node* first = as(linitial(as<OpExpr>(node)->args));
      Node* second = as(lsecond(as<OpExpr>(node)->args));
      visit(first, scope, use_of_operand(node, second, false));
      visit(second, scope, use_of_operand(node, first, true));
    } else if (IsA(node, CaseExpr) && as<CaseExpr>(node)->arg != nullptr) {
      visit_simple_case(*as<CaseExpr>(node), scope, use);
    } else {
      if (IsA(node, SetOperationStmt) && as<SetOperationStmt>(node)->op != SETOP_UNION) {
        follow(outputs_of(scope, kWholeRow), Use::kExact);
      }
      Within within{this, scope, use_within(node, use)};
      expression_tree_walker(node, callback(Within::visit), &within);
    }
  }

 private:
  struct Within {
    static bool visit(Node* node, void* context) {
      const auto& self = *static_cast<Within*>(context);
      self.finder->visit(node, self.scope, self.use);
      return false;
    }

    UseFinder* finder;
    const Scope* scope;
    Use use;
  };

  // This ends the visit of a recursive WITH query, and keeps that of a deep one short.
  bool is_new(Node* node, Use use) {
    List*& seen = seen_[static_cast<size_t>(use)];
    if (list_member_ptr(seen, node)) {
      return false;
    }
    seen = lappend(seen, node);
    return true;
  }

  void follow(const List* sources, Use use) {
    for (const Placed* source : Each<Placed>(sources)) {
      if (source->node != nullptr && !IsA(source->node, Const) && is_new(source->node, use)) {
        visit(source->node, source->scope, use);
      }
    }
  }

  void visit_query(Query* query, const Scope* outer) {
    if (!is_new(as(query), Use::kShown)) {
      return;
    }
    Within within{this, Scope::of(query, outer), Use::kShown};
    query_tree_walker(query, callback(Within::visit), &within, 0);
    // A negative number of rows is an error.
    visit(query->limitCount, within.scope, Use::kExact);
    visit(query->limitOffset, within.scope, Use::kExact);
    for (const WindowClause* window : Each<WindowClause>(query->windowClause)) {
      visit(window->startOffset, within.scope, Use::kExact);
      visit(window->endOffset, within.scope, Use::kExact);
    }
  }

  // CASE x WHEN y tests whether x = y.
  void visit_simple_case(const CaseExpr& choice, const Scope* scope, Use use) {
    visit(as(choice.arg), scope, Use::kExact);
    for (const CaseWhen* branch : Each<CaseWhen>(choice.args)) {
      visit(as(branch->expr), scope, Use::kExact);
      visit(as(branch->result), scope, use);
    }
    visit(as(choice.defresult), scope, use);
  }

  void visit_subquery(const SubLink& link, const Scope* scope, Use use) {
    visit(link.subselect, scope, Use::kShown);
    visit(link.testexpr, scope, Use::kExact);
    if (link.subLinkType != EXISTS_SUBLINK) {
      follow(outputs_of(Scope::of(as<Query>(link.subselect), scope), kWholeRow),
             link.testexpr != nullptr ? Use::kExact : use);
    }
  }

  Use least_;
  std::array<List*, 3> seen_{};
  List* found_ = NIL;
};

}  // namespace

List* aggregates_used_as(Use least, Query* query) {
  UseFinder finder(least);
  finder.visit(as(query), nullptr, Use::kShown);
  return finder.found();
}

}  // namespace sketch::pg
