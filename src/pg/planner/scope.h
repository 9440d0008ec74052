// Where the columns of a query come from, before the planner has changed its tree.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// A query within the queries that its columns may refer to. It lasts as long as the planning.
struct Scope {
  static const Scope* of(Query* query, const Scope* outer);

  const Scope* up(Index levels) const { return levels == 0 ? this : outer->up(levels - 1); }
  const RangeTblEntry* table_of(const Var* column) const;
  // The subquery, view or WITH query that gives the column. It is null for any other source.
  const Scope* query_of(const Var* column) const;
  // The same for a table of this very query.
  const Scope* query_of(const RangeTblEntry* table) const;

  Query* query;
  const Scope* outer;
};

// An expression, and the scope that gives its columns their meaning.
struct Placed {
  static Placed* of(const void* node, const Scope* scope);

  Node* node;
  const Scope* scope;
};

// As in a Var, this column number stands for all the columns.
constexpr int kWholeRow = 0;

// Each Placed expression that gives a query's column. A set operation has one for each branch.
List* outputs_of(const Scope* scope, int column);

// Each Placed expression that the column's value may come from. A table's column has none.
List* sources_of(const Var* column, const Scope* scope);

// The table's column that an expression merely passes on, through any subqueries and joins. It is
// null for a computed value, and for one that has several sources.
const Placed* table_column_behind(const Node* expression, const Scope* scope);

}  // namespace sketch::pg
