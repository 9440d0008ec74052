// Answers count(DISTINCT x) with LEAST(hll_count(x, log2m), count(x)).

#include "pg/items/families.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/approximation.h"
#include "pg/planner/settings.h"
#include "pg/planner/unique.h"

extern "C" {
#include <catalog/pg_type.h>
#include <mb/pg_wchar.h>
#include <utils/fmgroids.h>
}

namespace sketch::pg {
namespace {

bool is_wanted_count(const Aggref* call) {
  return settings::approximate_count_distinct && call->aggfnoid == F_COUNT_ANY &&
         call->aggdistinct != NIL;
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
  return all_in<Node>(as<RowExpr>(expression)->args,
                      [&](const Node* column) { return gives_items(raise, column); });
}

Expr* estimate_count(MayRaise raise, const Aggref* call, const Scope* scope) {
  const OwnAggregate* description = OwnAggregate::find(
      [](const OwnAggregate& each) { return each.gives == Gives::kDistinctCount; });
  const Oid counter = callable_function(description->name, 2);
  if (!OidIsValid(counter) || !gives_items(raise, as(input_of(call))) ||
      aggregates_a_key(call, scope)) {
    return nullptr;
  }
  Expr* log2m = integer_constant(raise, settings::approximate_log2m);
  MinMaxExpr* least = makeNode(MinMaxExpr);
  least->minmaxtype = INT8OID;
  least->op = IS_LEAST;
  least->args = list_of({call_beside(raise, call, counter, list_of({input_of(call), log2m})),
                         call_beside(raise, call, F_COUNT_ANY, list_of({input_of(call)}))});
  least->location = call->location;
  return as<Expr>(least);
}

}  // namespace

const Approximation kDistinctCount{is_wanted_count, estimate_count};

}  // namespace sketch::pg
