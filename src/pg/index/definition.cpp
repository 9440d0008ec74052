#include "pg/index/definition.h"

#include "pg/index/sums.h"
#include "pg/scan/time_zone.h"

extern "C" {
#include <access/genam.h>
#include <access/reloptions.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <parser/parse_coerce.h>
#include <rewrite/rewriteManip.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

Datum declare_no_options(Call /*call*/, local_relopts* into) {
  server([&] { init_local_reloptions(into, VARHDRSZ); });
  return 0;
}

}  // namespace

SKETCH_FUNCTION(key_index_options, declare_no_options)
SKETCH_FUNCTION(sum_index_options, declare_no_options)

namespace {

const IndexClass kKeyClass("key_ops", sketch_key_index_options, nullptr);
const IndexClass kSumClass("sum_ops", sketch_sum_index_options, make_sums);

const IndexClass& class_of(MayRaise, Relation index, int column) {
  PGFunction options = index_getprocinfo(index, column + 1, 1)->fn_addr;
  const IndexClass* found =
      IndexClass::find([&](const IndexClass& each) { return each.options == options; });
  if (found == nullptr) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("a sketch index takes only the operator classes of its extension"));
  }
  return *found;
}

bool is_stored_composite(const Node* node) {
  if (node == nullptr ||
      !(IsA(node, Var) || IsA(node, FieldSelect) || IsA(node, SubscriptingRef))) {
    return false;
  }
  const Oid element = get_base_element_type(exprType(node));
  return type_is_rowtype(OidIsValid(element) ? element : exprType(node));
}

// A field that is added to a composite would change what is worked out from the whole of it.
bool uses_a_whole_composite(const Node* node) {
  return (IsA(node, Var) && as<Var>(node)->varattno <= 0) ||
         (!IsA(node, FieldSelect) && !IsA(node, SubscriptingRef) &&
          any_in<Node>(children_of(node), is_stored_composite));
}

List* of_table(MayRaise, List* expressions, int table_number) {
  for (const Node* expression : Each<Node>(expressions)) {
    if (any_node(expression, uses_a_whole_composite)) {
      ereport(
          ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("an expression of a sketch index cannot use a whole row or composite value"),
          errdetail("Adding a column could change its result, and the summaries would be wrong."),
          errhint("Name the columns or fields that it needs."));
    }
  }
  ChangeVarNodes(as(expressions), 1, table_number, 0);
  return expressions;
}

List* columns_of(MayRaise raise, Relation index, int table_number) {
  List* expressions = of_table(raise, RelationGetIndexExpressions(index), table_number);
  List* columns = NIL;
  for (int i = 0, next = 0; i < index->rd_index->indnatts; ++i) {
    const AttrNumber number = index->rd_index->indkey.values[i];
    if (number == 0) {
      columns = lappend(columns, without_relabeling(as<Expr>(list_nth(expressions, next++))));
      continue;
    }
    Var* column = makeVar(table_number, number, InvalidOid, -1, InvalidOid, 0);
    get_atttypetypmodcoll(index->rd_index->indrelid, number, &column->vartype, &column->vartypmod,
                          &column->varcollid);
    columns = lappend(columns, column);
  }
  return columns;
}

// The cast is the one that the parser puts into a call of the class's aggregates.
Expr* as_argument(MayRaise, Expr* declared, const IndexClass& kept_as) {
  if (!OidIsValid(kept_as.cast_to)) {
    return declared;
  }
  const Oid type = exprType(as(declared));
  Node* cast = coerce_to_target_type(nullptr, as(declared), type, kept_as.cast_to, -1,
                                     COERCION_IMPLICIT, COERCE_IMPLICIT_CAST, -1);
  if (cast == nullptr || contain_mutable_functions(cast)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("%s cannot index type %s", kept_as.name, format_type_be(type)),
            errdetail("It takes numbers."),
            errhint("Index an expression that gives one, such as date_part('epoch', duration)."));
  }
  return without_relabeling(as<Expr>(eval_const_expressions(nullptr, cast)));
}

}  // namespace

IndexDefinition::IndexDefinition(Arena* arena, Relation index, int table_number)
    : times(arena), keys(arena), measures(arena), predicate(NIL) {
  const CallArena lasting(arena);
  const List* columns = server([&](MayRaise raise) {
    predicate = of_table(raise, RelationGetIndexPredicate(index), table_number);
    return columns_of(raise, index, table_number);
  });
  bytea* const* options = server([&] { return RelationGetIndexAttOptions(index, true); });
  for (int i = 0; i < list_length(columns); ++i) {
    IndexColumn column{};
    const IndexClass* kept_as = server([&](MayRaise raise) {
      const IndexClass& found = class_of(raise, index, i);
      column.declared = as<Expr>(list_nth(columns, i));
      column.value = as_argument(raise, column.declared, found);
      column.base_type = getBaseType(exprType(as(column.value)));
      column.type = ValueType::of(raise, column.base_type);
      return &found;
    });
    if (kept_as->make == nullptr) {
      (has_a_date(column.base_type) || column.base_type == TIMEOID ? times : keys)
          .push_back(column);
    } else {
      column.measure =
          kept_as->make(arena, {column.base_type, index->rd_indcollation[i], options[i]});
      measures.push_back(column);
    }
  }
}

}  // namespace sketch::pg
