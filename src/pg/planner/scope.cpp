#include "pg/planner/scope.h"

extern "C" {
#include <miscadmin.h>
#include <parser/parsetree.h>
}

namespace sketch::pg {
namespace {

List* with_column(List* found, const List* columns, int column, const Scope* scope) {
  int number = 0;
  for (const Node* each : Each<Node>(columns)) {
    // A column that is only sorted by is no part of the row.
    const bool is_hidden =
        each != nullptr && IsA(each, TargetEntry) && as<TargetEntry>(each)->resjunk;
    if (++number == column || (column == kWholeRow && !is_hidden)) {
      found = lappend(found, Placed::of(each, scope));
    }
  }
  return found;
}

}  // namespace

const Scope* Scope::of(Query* query, const Scope* outer) {
  return new (palloc(sizeof(Scope))) Scope{query, outer};
}

Placed* Placed::of(const void* node, const Scope* scope) {
  return new (palloc(sizeof(Placed))) Placed{as(node), scope};
}

const RangeTblEntry* Scope::table_of(const Var* column) const {
  return rt_fetch(column->varno, up(column->varlevelsup)->query->rtable);
}

const Scope* Scope::query_of(const Var* column) const {
  return up(column->varlevelsup)->query_of(table_of(column));
}

const Scope* Scope::query_of(const RangeTblEntry* table) const {
  if (table->rtekind != RTE_CTE) {
    return table->rtekind == RTE_SUBQUERY ? of(table->subquery, this) : nullptr;
  }
  const Scope* level = up(table->ctelevelsup);
  for (const CommonTableExpr* each : Each<CommonTableExpr>(level->query->cteList)) {
    if (strcmp(each->ctename, table->ctename) == 0) {
      return of(as<Query>(each->ctequery), level);
    }
  }
  return nullptr;
}

List* outputs_of(const Scope* scope, int column) {
  check_stack_depth();
  if (scope->query->setOperations == nullptr) {
    return with_column(NIL, scope->query->targetList, column, scope);
  }
  List* found = NIL;
  for (const RangeTblEntry* branch : Each<RangeTblEntry>(scope->query->rtable)) {
    if (branch->rtekind == RTE_SUBQUERY) {
      found = list_concat(found, outputs_of(Scope::of(branch->subquery, scope), column));
    }
  }
  return found;
}

List* sources_of(const Var* column, const Scope* scope) {
  if (const Scope* inner = scope->query_of(column)) {
    return outputs_of(inner, column->varattno);
  }
  // Each of these lists is empty unless the table is of its kind.
  const RangeTblEntry* table = scope->table_of(column);
  const Scope* level = scope->up(column->varlevelsup);
  List* found = with_column(NIL, table->joinaliasvars, column->varattno, level);
  for (const List* row : Each<List>(table->values_lists)) {
    found = with_column(found, row, column->varattno, level);
  }
  for (const RangeTblFunction* each : Each<RangeTblFunction>(table->functions)) {
    found = lappend(found, Placed::of(each->funcexpr, level));
  }
#if PG_VERSION_NUM >= 180000
  found = with_column(found, table->groupexprs, column->varattno, level);
#endif
  return found;
}

const Placed* table_column_behind(const Node* expression, const Scope* scope) {
  if (expression != nullptr && IsA(expression, TargetEntry)) {
    expression = as(as<TargetEntry>(expression)->expr);
  }
  const auto* column = as<Var>(expression);
  if (column == nullptr || !IsA(column, Var) || column->varattno == kWholeRow) {
    return nullptr;
  }
  if (scope->table_of(column)->rtekind == RTE_RELATION) {
    return Placed::of(column, scope);
  }
  const List* sources = sources_of(column, scope);
  const auto* source = list_length(sources) == 1 ? as<Placed>(linitial(sources)) : nullptr;
  return source != nullptr ? table_column_behind(source->node, source->scope) : nullptr;
}

}  // namespace sketch::pg
