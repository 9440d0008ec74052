// The columns of a sketch index, sorted by what is kept of them.
#pragma once

#include "pg/generic/measure.h"
#include "pg/index/values.h"

extern "C" {
#include <utils/relcache.h>
}

namespace sketch::pg {

struct IndexColumn {
  // For a measure, this is the argument that its aggregates take.
  Expr* value;
  // What the column is declared as, which differs only by a cast to that argument's type.
  Expr* declared;
  // Without any domain.
  Oid base_type;
  ValueType type;
  // Null for a key.
  Measure* measure;
};

struct IndexDefinition {
  // The expressions refer to the table by this number. It refuses what can't be indexed.
  IndexDefinition(Arena* arena, Relation index, int table_number);

  // Keys that are dates or times, whose values are bucketed.
  Vector<IndexColumn> times;
  Vector<IndexColumn> keys;
  Vector<IndexColumn> measures;
  // The conditions of a partial index.
  List* predicate;
};

}  // namespace sketch::pg
