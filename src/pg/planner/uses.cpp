// A use passes down from each expression to its operands, and from each column to the expressions
// that give it.

#include "pg/planner/uses.h"

#include <array>

#include "pg/planner/failures.h"
#include "pg/planner/operands.h"

extern "C" {
#include <miscadmin.h>
}

namespace sketch::pg {
namespace {

class UseFinder {
 public:
  explicit UseFinder(Query* statement) : failures_(statement) {}

  List* found() const { return found_; }

  void visit(Node* node, const Scope* scope, Use use) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (node == nullptr) {
      return;
    }
    if (IsA(node, Aggref) && must_be_exact(*as<Aggref>(node), scope, use)) {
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
      if (IsA(node, SetOperationStmt) &&
          (as<SetOperationStmt>(node)->op != SETOP_UNION || !as<SetOperationStmt>(node)->all)) {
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

  bool must_be_exact(const Aggref& call, const Scope* scope, Use use) const {
    return use == Use::kExact ||
           (use == Use::kPicksRows && failures_.may_follow(scope->up(call.agglevelsup)->query));
  }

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
      visit_keys(window->partitionClause, within.scope, Use::kExact);
      visit_order(window->orderClause, within.scope);
    }
    // Rows are grouped by testing their keys for equality.
    visit_keys(query->groupClause, within.scope, Use::kExact);
    visit_keys(query->distinctClause, within.scope, Use::kExact);
    if (outer != nullptr || query->limitCount != nullptr) {
      visit_order(query->sortClause, within.scope);
    }
  }

  void visit_keys(const List* keys, const Scope* scope, Use use) {
    for (SortGroupClause* key : Each<SortGroupClause>(keys)) {
      visit(get_sortgroupclause_expr(key, scope->query->targetList), scope, use);
    }
  }

  // A sort decides which rows reach later expressions. That matters only if one of those may fail.
  void visit_order(const List* keys, const Scope* scope) {
    if (failures_.may_follow(scope->query)) {
      visit_keys(keys, scope, Use::kPicksRows);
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

  Failures failures_;
  std::array<List*, static_cast<size_t>(Use::kExact) + 1> seen_{};
  List* found_ = NIL;
};

}  // namespace

List* aggregates_used_exactly(Query* query) {
  UseFinder finder(query);
  finder.visit(as(query), nullptr, Use::kShown);
  return finder.found();
}

}  // namespace sketch::pg
