#include "pg/planner/approximate.h"

#include "pg/planner/approximation.h"
#include "pg/planner/built_in.h"
#include "pg/planner/citus_exactness.h"
#include "pg/planner/replaceable.h"
#include "pg/planner/uses.h"

extern "C" {
#include <rewrite/rewriteManip.h>
}

namespace sketch::pg {
namespace {

const Approximation* approximation_of(const Aggref* call) {
  for (const Approximation* each : {&kDistinctCount, &kPercentile}) {
    if (each->is_wanted(call)) {
      return each;
    }
  }
  return nullptr;
}

// An aggregate of an outer query's columns, as it would be written in that query.
const Aggref* at_its_own_level(const Node* call) {
  if (as<Aggref>(call)->agglevelsup == 0) {
    return as<Aggref>(call);
  }
  auto* copy = as<Aggref>(copyObjectImpl(call));
  IncrementVarSublevelsUp(as(copy), -static_cast<int>(copy->agglevelsup), 0);
  return copy;
}

// Calls of one kind on the same values must agree, so they are all exact or all estimates.
bool are_twins(const Placed* first, const Placed* second) {
  const auto owner = [](const Placed* call) {
    return call->scope->up(as<Aggref>(call->node)->agglevelsup)->query;
  };
  if (owner(first) != owner(second)) {
    return false;
  }
  const Aggref* one = at_its_own_level(first->node);
  const Aggref* other = at_its_own_level(second->node);
  return approximation_of(one) == approximation_of(other) &&
         equal(without_casts(as(input_of(one))), without_casts(as(input_of(other)))) &&
         equal(one->aggfilter, other->aggfilter);
}

// Those of the Placed calls whose every use an estimate can serve.
List* calls_used_loosely(Query* query, const List* candidates) {
  const List* used_exactly = aggregates_used_exactly(query);
  List* exact = NIL;
  for (Placed* each : Each<Placed>(candidates)) {
    if (list_member_ptr(used_exactly, each->node)) {
      exact = lappend(exact, each);
    }
  }
  List* loose = NIL;
  for (Placed* each : Each<Placed>(candidates)) {
    const bool is_exact =
        any_in<Placed>(exact, [&](const Placed* other) { return are_twins(each, other); });
    loose = is_exact ? loose : lappend(loose, each);
  }
  return loose;
}

}  // namespace

bool approximate_aggregates(MayRaise raise, Query* query) {
  const List* candidates = replaceable_calls(
      query, [](const Aggref* call) { return approximation_of(call) != nullptr; });
  // Every call is judged before any is swapped, and two places may share one call.
  List* calls = NIL;
  List* stand_ins = NIL;
  for (const Placed* each :
       Each<Placed>(candidates != NIL ? calls_used_loosely(query, candidates) : NIL)) {
    auto* call = as<Aggref>(each->node);
    Expr* stand_in = stays_exact_on_citus(call, each->scope)
                         ? nullptr
                         : approximation_of(call)->stand_in(raise, call, each->scope);
    if (stand_in != nullptr && !list_member_ptr(calls, call)) {
      calls = lappend(calls, call);
      stand_ins = lappend(stand_ins, stand_in);
    }
  }
  for (int i = 0; i < list_length(calls); ++i) {
    replace_call(raise, as<Aggref>(list_nth(calls, i)), as<Expr>(list_nth(stand_ins, i)));
  }
  return calls != NIL;
}

}  // namespace sketch::pg
