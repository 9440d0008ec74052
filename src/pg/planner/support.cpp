// The support functions through which the planner asks about our calls.

#include "pg/bridge/entry.h"
#include "pg/bridge/nodes.h"

extern "C" {
#include <nodes/supportnodes.h>
}

namespace sketch::pg {
namespace {

// T_items(sketch, n) gives at most n rows.
Node* list_support(Node* request) {
  auto* rows = as<SupportRequestRows>(request);
  if (!IsA(request, SupportRequestRows) || !is_funcclause(rows->node)) {
    return nullptr;
  }
  const auto* n = as<Const>(llast(as<FuncExpr>(rows->node)->args));
  if (!IsA(n, Const) || n->constisnull) {
    return nullptr;
  }
  rows->rows = std::max(DatumGetInt32(n->constvalue), 1);
  return request;
}

// It has no answer of its own. Being asked about a call loads this library, whose hooks then see
// the rest of that same query's planning, and the start of its executor.
Node* no_answer(Node* /*request*/) { return nullptr; }

// The planner expects a null pointer where there is no answer, and not an SQL NULL.
template <Node* (*kAnswer)(Node*)>
Datum support(Call /*call*/, Node* request) {
  return PointerGetDatum(kAnswer(request));
}

}  // namespace

SKETCH_FUNCTION(probe_support, support<no_answer>)
SKETCH_FUNCTION(list_support, support<list_support>)
SKETCH_FUNCTION(aggregate_support, support<no_answer>)

}  // namespace sketch::pg
