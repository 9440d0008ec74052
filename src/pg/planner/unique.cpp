#include "pg/planner/unique.h"

#include "pg/planner/built_in.h"

extern "C" {
#include <access/genam.h>
#include <access/sysattr.h>
#include <access/table.h>
#include <miscadmin.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// A set of columns is a Bitmapset of their numbers, shifted as pull_varattnos shifts them.
Bitmapset* with_number(Bitmapset* columns, int number) {
  return bms_add_member(columns, number - FirstLowInvalidHeapAttributeNumber);
}

// If an expression is unique, then so are the columns within it, taken together.
List* keys_of_table(Oid table) {
  List* keys = NIL;
  // The parser, the rewriter or the plan cache has locked the table.
  Relation relation = table_open(table, NoLock);
  const List* indexes = RelationGetIndexList(relation);
  table_close(relation, NoLock);
  for (int i = 0; i < list_length(indexes); ++i) {
    Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
    if (index->rd_index->indisunique) {
      Bitmapset* key = nullptr;
      pull_varattnos(as(RelationGetIndexExpressions(index)), 1, &key);
      for (int j = 0; j < index->rd_index->indnkeyatts; ++j) {
        const int number = index->rd_index->indkey.values[j];
        key = number != 0 ? with_number(key, number) : key;
      }
      keys = lappend(keys, key);
    }
    index_close(index, NoLock);
  }
  return keys;
}

List* keys_of_query(const Query& query) {
  List* keys = NIL;
  for (const List* clause : {query.groupClause, query.distinctClause}) {
    Bitmapset* key = nullptr;
    for (SortGroupClause* each : Each<SortGroupClause>(clause)) {
      key = with_number(key, get_sortgroupclause_tle(each, query.targetList)->resno);
    }
    keys = lappend(keys, key);
  }
  if (query.setOperations != nullptr && !as<SetOperationStmt>(query.setOperations)->all) {
    Bitmapset* key = nullptr;
    for (const TargetEntry* each : Each<TargetEntry>(query.targetList)) {
      key = with_number(key, each->resno);
    }
    keys = lappend(keys, key);
  }
  return keys;
}

List* keys_beside(const Var* column, const Scope* scope) {
  if (const Scope* inner = scope->query_of(column)) {
    return keys_of_query(*inner->query);
  }
  const RangeTblEntry* table = scope->table_of(column);
  return table->rtekind == RTE_RELATION ? keys_of_table(table->relid) : NIL;
}

bool only_wraps(const Node* node) {
  return IsA(node, TargetEntry) || IsA(node, RelabelType) || IsA(node, CollateExpr) ||
         IsA(node, CoerceToDomain);
}

bool keeps_values_apart(const Node* node) {
  const bool is_cast =
      IsA(node, FuncExpr) && (as<FuncExpr>(node)->funcformat == COERCE_EXPLICIT_CAST ||
                              as<FuncExpr>(node)->funcformat == COERCE_IMPLICIT_CAST);
  return only_wraps(node) || is_cast || IsA(node, CoerceViaIO) || IsA(node, List) ||
         IsA(node, RowExpr) || IsA(node, ArrayExpr) || IsA(node, CoalesceExpr) ||
         IsA(node, NullIfExpr) || IsA(node, CaseExpr) || is_one_to_one(node);
}

// The columns, at every level of subqueries, that some expressions are made of.
class Origins {
 public:
  explicit Origins(bool (*looks_into)(const Node*)) : looks_into_(looks_into) {}

  // Each is a Placed Var.
  const List* columns() const { return columns_; }

  void add(Node* node, const Scope* scope) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (node == nullptr) {
      return;
    }
    if (looks_into_(node)) {
      for (Node* child : Each<Node>(children_of(node))) {
        add(child, scope);
      }
    } else if (IsA(node, Var) && !list_member_ptr(seen_, node)) {
      seen_ = lappend(seen_, node);
      columns_ = lappend(columns_, Placed::of(node, scope));
      for (const Placed* source : Each<Placed>(sources_of(as<Var>(node), scope))) {
        add(source->node, source->scope);
      }
    }
  }

  Bitmapset* numbers_in(const RangeTblEntry* table) const {
    Bitmapset* numbers = nullptr;
    for (const Placed* each : Each<Placed>(columns_)) {
      if (each->scope->table_of(as<Var>(each->node)) == table) {
        numbers = with_number(numbers, as<Var>(each->node)->varattno);
      }
    }
    return numbers;
  }

 private:
  bool (*looks_into_)(const Node*);
  List* seen_ = NIL;
  List* columns_ = NIL;
};

// Adds each column that the condition allows only one value.
void add_pinned(Origins& fixed, const Node* condition, const Scope* scope) {
  for (const OpExpr* equality : Each<OpExpr>(equalities_in(condition))) {
    const List* sides = equality->args;
    for (const int side : {0, 1}) {
      if (!contain_vars_of_level(as(list_nth(sides, 1 - side)), 0)) {
        fixed.add(as(list_nth(sides, side)), scope);
      }
    }
  }
}

}  // namespace

bool aggregates_a_key(const Aggref* call, const Scope* scope) {
  Origins given(keeps_values_apart);
  given.add(as(call->args), scope);

  // The rest of a key may have one value in each group.
  Origins fixed(only_wraps);
  const Scope* owner = scope->up(call->agglevelsup);
  for (SortGroupClause* each : Each<SortGroupClause>(owner->query->groupClause)) {
    fixed.add(get_sortgroupclause_expr(each, owner->query->targetList), owner);
  }
  for (const Placed* each : Each<Placed>(given.columns())) {
    const Scope* level = each->scope->up(as<Var>(each->node)->varlevelsup);
    add_pinned(fixed, level->query->jointree->quals, level);
  }

  for (const Placed* each : Each<Placed>(given.columns())) {
    const auto* column = as<Var>(each->node);
    const RangeTblEntry* table = each->scope->table_of(column);
    const Bitmapset* own = given.numbers_in(table);
    const Bitmapset* known = bms_union(own, fixed.numbers_in(table));
    for (const Bitmapset* key : Each<Bitmapset>(keys_beside(column, each->scope))) {
      if (column->varattno == kWholeRow ? !bms_is_empty(key)
                                        : bms_overlap(key, own) && bms_is_subset(key, known)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace sketch::pg
