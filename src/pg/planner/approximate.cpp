#include "pg/planner/approximate.h"

#include <cstring>

#include "pg/items/families.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/replaceable.h"
#include "pg/planner/settings.h"
#include "pg/planner/unique.h"
#include "pg/planner/uses.h"

extern "C" {
#include <catalog/pg_type.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <rewrite/rewriteManip.h>
#include <utils/fmgroids.h>
}

namespace sketch::pg {
namespace {

bool is_distinct_count(const Aggref* call) {
  return call->aggfnoid == F_COUNT_ANY && call->aggdistinct != NIL;
}

// The aggregate that counts different items and takes a size, if the user may call it.
Oid find_counter(MayRaise) {
  const OwnAggregate* counter = OwnAggregate::find(
      [](const OwnAggregate& each) { return each.gives == Gives::kDistinctCount; });
  const Oid found = oid_of(*counter, static_cast<int>(counter->first_parameter()) + 1);
  return OidIsValid(found) && may_execute(GetUserId(), found) ? found : InvalidOid;
}

// Text is hashed as UTF-8, and most other encodings allow characters that have no such form.
bool all_text_converts() {
  return database_text_is_canonical() || GetDatabaseEncoding() == PG_LATIN1;
}

bool every_value_hashes(MayRaise raise, Oid type) {
  switch (ItemTypes(CurrentMemoryContext).find(raise, type).representation) {
    case Representation::kSigned:
    case Representation::kUnsigned:
    case Representation::kFloat:
    case Representation::kNumeric:
    case Representation::kBytea:
    case Representation::kFixedBytes:
    case Representation::kInterval:
    case Representation::kInet:
      return true;
    default:
      return all_text_converts();
  }
}

bool gives_items(MayRaise raise, const Node* expression) {
  const Oid type = exprType(expression);
  if (!IsA(expression, RowExpr) || type != RECORDOID) {
    return is_always_an_item(raise, type, exprCollation(expression)) &&
           every_value_hashes(raise, type);
  }
  bool all_do = true;
  for (const Node* column : Each<Node>(as<RowExpr>(expression)->args)) {
    all_do = all_do && gives_items(raise, column);
  }
  return all_do;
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

// A count that a query has twice must have one value.
bool are_twins(const Placed* first, const Placed* second) {
  const auto owner = [](const Placed* call) {
    return call->scope->up(as<Aggref>(call->node)->agglevelsup)->query;
  };
  return owner(first) == owner(second) &&
         equal(at_its_own_level(first->node), at_its_own_level(second->node));
}

List* calls_to_swap(MayRaise raise, Query* query, const List* candidates) {
  const List* used_exactly = aggregates_used_exactly(query);
  List* exact = NIL;
  for (Placed* each : Each<Placed>(candidates)) {
    if (list_member_ptr(used_exactly, each->node)) {
      exact = lappend(exact, each);
    }
  }
  List* calls = NIL;
  for (const Placed* each : Each<Placed>(candidates)) {
    auto* call = as<Aggref>(each->node);
    bool is_exact = false;
    for (const Placed* other : Each<Placed>(exact)) {
      is_exact = is_exact || are_twins(each, other);
    }
    if (!is_exact && gives_items(raise, as(as<TargetEntry>(linitial(call->args))->expr)) &&
        !aggregates_a_key(call, each->scope)) {
      // Two places may share one call.
      calls = list_append_unique_ptr(calls, call);
    }
  }
  return calls;
}

Aggref* without_distinct(MayRaise, const Aggref* call) {
  auto* copy = as<Aggref>(copyObjectImpl(call));
  as<TargetEntry>(linitial(copy->args))->ressortgroupref = 0;
  copy->aggdistinct = copy->aggorder = NIL;
  return copy;
}

// Turns count(DISTINCT x) into LEAST(hll_count(x, log2m), count(x)). The new node takes over the
// call's memory, so every place that points to the call sees it.
void swap(MayRaise raise, Aggref* call, Oid counter) {
  Aggref* estimate = without_distinct(raise, call);
  Const* log2m = makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
                           Int32GetDatum(settings::approximate_log2m), false, true);
  estimate->args = lappend(estimate->args, makeTargetEntry(as<Expr>(log2m), 2, nullptr, false));
  estimate->aggargtypes = lappend_oid(estimate->aggargtypes, INT4OID);
  estimate->aggfnoid = counter;

  MinMaxExpr* least = makeNode(MinMaxExpr);
  least->minmaxtype = INT8OID;
  least->op = IS_LEAST;
  least->args = lappend(lappend(NIL, estimate), without_distinct(raise, call));
  least->location = call->location;
  static_assert(sizeof(MinMaxExpr) <= sizeof(Aggref));
  std::memcpy(call, least, sizeof(MinMaxExpr));
}

}  // namespace

bool approximate_distinct_counts(MayRaise raise, Query* query) {
  const List* candidates = replaceable_calls(query, is_distinct_count);
  const Oid counter = candidates != NIL ? find_counter(raise) : InvalidOid;
  const List* calls = OidIsValid(counter) ? calls_to_swap(raise, query, candidates) : NIL;
  for (Aggref* call : Each<Aggref>(calls)) {
    swap(raise, call, counter);
  }
  return calls != NIL;
}

}  // namespace sketch::pg
