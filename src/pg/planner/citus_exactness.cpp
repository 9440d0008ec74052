#include "pg/planner/citus_exactness.h"

#include "pg/planner/citus_tables.h"
#include "pg/planner/expressions.h"

extern "C" {
#include <access/transam.h>
#include <miscadmin.h>
#include <utils/float.h>
}

namespace sketch::pg {
namespace {

// Citus prints a constant by the session's settings, and a worker reads it by its own.
bool constants_reach_workers_unchanged() {
  return DateStyle == USE_ISO_DATES && IntervalStyle == INTSTYLE_POSTGRES && extra_float_digits > 0;
}

// For an exact count, Citus fetches bare columns and works out the rest on the coordinator. A
// worker has none of the session's settings, and may lack a function of the user's.
bool needs_the_coordinator(const Node* call) {
  if (!IsA(call, Aggref) || as<Aggref>(call)->aggdistinct == NIL) {
    return false;
  }
  List* expressions = list_of({input_of(as<Aggref>(call)), as<Aggref>(call)->aggfilter});
  constexpr auto kIsNotBuiltIn = [](Oid function, void* /*context*/) {
    return function >= FirstNormalObjectId;
  };
  return contain_mutable_functions(as(expressions)) || any_node(expressions, [&](Node* node) {
           return check_functions_in_node(node, kIsNotBuiltIn, nullptr) ||
                  ((IsA(node, Const) || IsA(node, Param)) && !constants_reach_workers_unchanged());
         });
}

}  // namespace

bool stays_exact_on_citus(const Aggref* call, const Scope* scope) {
  const Scope* owner = scope->up(call->agglevelsup);
  if (groups_lie_within_shards(owner)) {
    return true;
  }
  // A sketch may have Citus gather the rows, and the workers then work out every count's values.
  const Query* query = owner->query;
  return call->aggdistinct != NIL && reads_many_shards(owner) &&
         (is_distribution_column(as(input_of(call)), scope) ||
          any_node(list_of({as(call), query->targetList, query->havingQual}),
                   needs_the_coordinator));
}

}  // namespace sketch::pg
