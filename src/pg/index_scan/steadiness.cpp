#include "pg/index_scan/steadiness.h"

#include "pg/planner/expressions.h"

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
}

namespace sketch::pg {
namespace {

// The server works out every argument of these, whatever the others give. Of the BoolExprs only
// NOT gets here, since add() deals with AND and OR first.
bool is_eager(const Node* node) {
  switch (nodeTag(node)) {
    case T_List:
    case T_ArrayExpr:
    case T_BooleanTest:
    case T_BoolExpr:
    case T_CoerceToDomain:
    case T_CoerceViaIO:
    case T_DistinctExpr:
    case T_FuncExpr:
    case T_MinMaxExpr:
    case T_NullIfExpr:
    case T_NullTest:
    case T_OpExpr:
    case T_RelabelType:
    case T_RowExpr:
    case T_ScalarArrayOpExpr:
      return true;
    default:
      return false;
  }
}

Expr* boolean_test(MayRaise, Expr* argument, BoolTestType type) {
  BooleanTest* test = makeNode(BooleanTest);
  test->arg = argument;
  test->booltesttype = type;
  return as<Expr>(test);
}

// True if this argument of AND, OR or COALESCE makes the later ones needless.
Expr* settles(MayRaise raise, const Expr* whole, Expr* argument) {
  return IsA(whole, CoalesceExpr)
             ? is_not_null(raise, argument)
             : boolean_test(raise, argument, is_orclause(whole) ? IS_TRUE : IS_FALSE);
}

}  // namespace

Steadiness::Steadiness(MayRaise raise, Expr* expression, size_t time_keys, PlanState* node)
    : time_keys_(time_keys), node_(node) {
  add(raise, expression);
}

void Steadiness::add_chain(MayRaise, const Chain* chain) {
  program_ = lappend(program_, new (palloc(sizeof(Instruction))) Instruction{chain, nullptr, 0});
}

Steadiness::Instruction* Steadiness::add_skip(MayRaise raise, Expr* condition) {
  add_chain(raise, nullptr);
  auto* skip = as<Instruction>(llast(program_));
  skip->condition = node_ != nullptr ? ExecInitExpr(condition, node_) : nullptr;
  return skip;
}

void Steadiness::add(MayRaise raise, Expr* expression) {
  check_stack_depth();
  // An entry's times are all NULL, or none is.
  if (!uses_time(expression, time_keys_) ||
      (IsA(expression, NullTest) && IsA(as<NullTest>(expression)->arg, Var))) {
    return;
  }
  if (const Chain* chain = Chain::of(raise, expression, time_keys_, node_)) {
    add_chain(raise, chain);
  } else if (is_andclause(expression) || is_orclause(expression)) {
    add_in_turn(raise, expression, as<BoolExpr>(expression)->args);
  } else if (IsA(expression, CoalesceExpr)) {
    add_in_turn(raise, expression, as<CoalesceExpr>(expression)->args);
  } else if (IsA(expression, CaseExpr) && as<CaseExpr>(expression)->arg == nullptr) {
    add_case(raise, *as<CaseExpr>(expression));
  } else {
    List* rest = children_of(expression);
    // In CASE x WHEN y, only x is sure to be worked out, and it is the first child.
    for (bool is_reached = is_eager(as(expression)) || IsA(expression, CaseExpr);
         is_reached && rest != NIL; is_reached = is_eager(as(expression))) {
      add(raise, as<Expr>(linitial(rest)));
      rest = list_delete_first(rest);
    }
    // A chain with no links holds only for an entry that has one time.
    for (Expr* column : Each<Expr>(pull_var_clause(as(rest), 0))) {
      add(raise, column);
    }
  }
}

void Steadiness::add_in_turn(MayRaise raise, Expr* whole, const List* arguments) {
  List* skips = NIL;
  for (Expr* argument : Each<Expr>(arguments)) {
    add(raise, argument);
    if (argument != llast(arguments)) {
      skips = lappend(skips, add_skip(raise, settles(raise, whole, argument)));
    }
  }
  for (Instruction* skip : Each<Instruction>(skips)) {
    skip->target = list_length(program_);
  }
}

void Steadiness::add_case(MayRaise raise, const CaseExpr& choice) {
  List* skips = NIL;
  for (const CaseWhen* branch : Each<CaseWhen>(choice.args)) {
    add(raise, branch->expr);
    Instruction* to_next_branch = add_skip(raise, boolean_test(raise, branch->expr, IS_NOT_TRUE));
    add(raise, branch->result);
    skips = lappend(skips, add_skip(raise, nullptr));
    to_next_branch->target = list_length(program_);
  }
  add(raise, choice.defresult);
  for (Instruction* skip : Each<Instruction>(skips)) {
    skip->target = list_length(program_);
  }
}

bool Steadiness::holds(MayRaise raise, std::span<const TimeSpan> times,
                       ExprContext* context) const {
  for (int next = 0; next < list_length(program_);) {
    const auto& instruction = *as<Instruction>(list_nth(program_, next++));
    bool is_null = false;
    if (const Chain* chain = instruction.chain) {
      if (chain->over(raise, times[chain->time_key()], context) != Chain::Outcome::kOneValue) {
        return false;
      }
    } else if (instruction.condition == nullptr ||
               DatumGetBool(ExecEvalExpr(instruction.condition, context, &is_null))) {
      next = instruction.target;
    }
  }
  return true;
}

List* Steadiness::chains(MayRaise) const {
  List* chains = NIL;
  for (const Instruction* instruction : Each<Instruction>(program_)) {
    chains = instruction->chain != nullptr ? lappend(chains, as(instruction->chain)) : chains;
  }
  return chains;
}

}  // namespace sketch::pg
