// Whether an index holds all that a scan needs, and where.
//
// The planner and the executor both ask. If the executor finds no match after all, as it may once
// the parameters are known, it reads every page of the table.
#pragma once

#include "pg/index/definition.h"
#include "pg/scan/plan.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace sketch::pg {

// Its expressions are in terms of an entry, whose columns are the time keys and then the others.
struct IndexMatch {
  struct Output {
    enum class From { kRows, kValues, kTally, kEarliest, kLatest };

    From from;
    // The measure, or the time key.
    size_t column;
    // Null if every entry counts.
    Expr* filter;
    Request request;
  };

  // Without a node, any parameter of an aggregate that the client will supply is taken to fit.
  static const IndexMatch* of(Arena* arena, const IndexDefinition& definition, const ScanPlan& plan,
                              PlanState* node);

  IndexMatch(Arena* arena, const IndexDefinition& definition)
      : definition(definition), outputs(arena) {}

  // The expressions that must have one value for all the rows of an entry.
  List* deciding_expressions(MayRaise) const;

  const IndexDefinition& definition;
  // Those that a partial index makes true are left out.
  List* conditions = NIL;
  List* keys = NIL;
  List* carried = NIL;
  Vector<Output> outputs;
};

}  // namespace sketch::pg
