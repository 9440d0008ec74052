// Tells whether an expression has one value for all the times of an entry.
//
// It has, if each chain within it has. A chain under AND, OR, CASE or COALESCE is looked at only
// if the server would reach it, since its other arguments might fail otherwise.
#pragma once

#include "pg/index_scan/chain.h"

namespace sketch::pg {

class Steadiness {
 public:
  // The planner has no node, and may then ask only for the chains.
  Steadiness(MayRaise, Expr* expression, size_t time_keys, PlanState* node);

  // The context's row has the entry's keys, with its earliest times.
  bool holds(MayRaise, std::span<const TimeSpan> times, ExprContext* context) const;
  List* chains(MayRaise) const;

 private:
  // It tests a chain, or else skips ahead: always, or if its condition is true.
  struct Instruction {
    const Chain* chain;
    ExprState* condition;
    int target;
  };

  void add(MayRaise, Expr* expression);
  void add_in_turn(MayRaise, Expr* whole, const List* arguments);
  void add_case(MayRaise, const CaseExpr& choice);
  void add_chain(MayRaise, const Chain* chain);
  Instruction* add_skip(MayRaise, Expr* condition);

  size_t time_keys_;
  PlanState* node_;
  List* program_ = NIL;
};

}  // namespace sketch::pg
