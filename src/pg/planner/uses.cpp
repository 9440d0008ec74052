// A use passes down from each expression to its operands, and from each column to the expressions
// that give it.

#include "pg/planner/uses.h"

#include <array>

#include "pg/planner/operands.h"

extern "C" {
#include <miscadmin.h>
}

namespace sketch::pg {
namespace {

class UseFinder {
 public:
  explicit UseFinder(bool allows_thresholds) : allows_thresholds_(allows_thresholds) {}

  List* found() const { return found_; }

  void visit(Node* node, const Scope* scope, Use use) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (node == nullptr) {
      return;
    }
    if (IsA(node, Aggref) && use == Use::kExact) {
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
      const bool is_barred =
          is_inequality(node) && (!allows_thresholds_ || must_give_one_row(scope));
      visit(first, scope, is_barred ? Use::kExact : use_of_operand(node, second, false));
      visit(second, scope, is_barred ? Use::kExact : use_of_operand(node, first, true));
    } else if (IsA(node, CaseExpr) && as<CaseExpr>(node)->arg != nullptr) {
      visit_simple_case(*as<CaseExpr>(node), scope, use);
    } else {
      if (IsA(node, SetOperationStmt) &&
          (as<SetOperationStmt>(node)->op != SETOP_UNION || must_give_one_row(scope))) {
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
      visit_keys(window->partitionClause, within.scope);
    }
    visit_keys(query->groupClause, within.scope);
    visit_keys(query->distinctClause, within.scope);
  }

  // Rows are grouped by testing their keys for equality.
  void visit_keys(const List* keys, const Scope* scope) {
    for (SortGroupClause* key : Each<SortGroupClause>(keys)) {
      visit(get_sortgroupclause_expr(key, scope->query->targetList), scope, Use::kExact);
    }
  }

  // A second row is an error in a scalar subquery, so no estimate may decide which rows it has.
  bool must_give_one_row(const Scope* scope) const {
    return scope != nullptr &&
           (list_member_ptr(scalar_subqueries_, scope->query) || must_give_one_row(scope->outer));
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
    if (link.subLinkType == EXPR_SUBLINK || link.subLinkType == ROWCOMPARE_SUBLINK) {
      scalar_subqueries_ = lappend(scalar_subqueries_, link.subselect);
    }
    visit(link.subselect, scope, Use::kShown);
    visit(link.testexpr, scope, Use::kExact);
    if (link.subLinkType != EXISTS_SUBLINK) {
      follow(outputs_of(Scope::of(as<Query>(link.subselect), scope), kWholeRow),
             link.testexpr != nullptr ? Use::kExact : use);
    }
  }

  bool allows_thresholds_;
  List* scalar_subqueries_ = NIL;
  std::array<List*, 3> seen_{};
  List* found_ = NIL;
};

}  // namespace

List* aggregates_used_exactly(Query* query) {
  UseFinder finder(!may_fail_on_other_rows(query));
  finder.visit(as(query), nullptr, Use::kShown);
  return finder.found();
}

}  // namespace sketch::pg
