// Only what is named here is taken to be safe, so anything else, or of a later server, may fail.
// A safe call may still overflow on a value at the very limit of its type.

#include "pg/planner/failures.h"

#include "pg/planner/built_in.h"

extern "C" {
#include <catalog/pg_type.h>
#include <miscadmin.h>
#include <parser/parse_coerce.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

bool is_positive_constant(const Node* node) {
  const std::string_view text = text_of_constant(node);
  return !text.starts_with('-') && text.find_first_of("123456789") != std::string_view::npos;
}

bool is_never_zero(const Node* divisor, const Query* query) {
  const bool counts_a_group = IsA(divisor, Aggref) && as<Aggref>(divisor)->aggstar &&
                              as<Aggref>(divisor)->aggfilter == nullptr &&
                              query->groupClause != NIL && query->groupingSets == NIL;
  return counts_a_group || is_guard_against_zero(divisor) || is_positive_constant(divisor);
}

// Such an integer leaves room in a bigint for one step of arithmetic.
bool is_count_or_small_constant(const Node* node) {
  return calls_built_in(node, {"count"}) || (IsA(node, Const) && exprType(node) == INT4OID);
}

bool is_safe_arithmetic(const OpExpr* call, const Query* query) {
  const Oid type = call->opresulttype;
  const Node* first = without_casts(as(linitial(call->args)));
  const Node* last = without_casts(as(llast(call->args)));
  const bool is_wide = type == NUMERICOID || type == FLOAT8OID;
  if (calls_built_in(as(call), {"/", "%"})) {
    return (is_wide || type == INT8OID || type == INT4OID) && is_never_zero(last, query);
  }
  const bool has_room =
      type == INT8OID && is_count_or_small_constant(first) && is_count_or_small_constant(last);
  return calls_built_in(as(call), {"+", "-", "*"}) &&
         (is_wide || has_room || (calls_built_in(first, {"now"}) && IsA(last, Const)));
}

bool is_safe_cast(const FuncExpr* call) {
  if (list_length(call->args) != 1) {
    return false;
  }
  const Node* operand = as(linitial(call->args));
  return calls_built_in(as(call), {"date", "timestamp", "timestamptz"}) ||
         (calls_built_in(as(call), {"float8", "numeric"}) && exprType(operand) != JSONBOID) ||
         (calls_built_in(as(call), {"int4"}) && calls_built_in(operand, {"count"}));
}

// A constant time, unit or format works for every row or for none, but Roman numerals have a range.
bool has_safe_format(const FuncExpr* call) {
  if (calls_built_in(as(call), {"to_char"})) {
    const std::string_view format = text_of_constant(as(llast(call->args)));
    return !format.empty() && format.find_first_of("Rr") == std::string_view::npos;
  }
  if (calls_built_in(as(call), {"to_date", "to_timestamp"})) {
    return !depends_on_rows(as(call));
  }
  return calls_built_in(as(call), {"date_trunc", "date_part", "extract"}) &&
         list_length(call->args) == 2 && IsA(linitial(call->args), Const);
}

// The server finds only when it compares two values that their collations conflict, or that their
// elements have no order.
bool may_fail_to_compare(const Node* call, const List* operands) {
  return any_in<Node>(operands, [&](const Node* operand) {
    const Oid type = exprType(operand);
    return type_is_array_domain(type) || type_is_rowtype(type) ||
           (type_is_collatable(type) && !OidIsValid(exprInputCollation(call)));
  });
}

// A leakproof function promises to raise no error that depends on its arguments.
bool is_safe_operator(Oid oid) { return get_func_leakproof(get_opcode(oid)); }

bool is_safe_by_name(const Node* call) {
  return calls_built_in(call, {"=", "<>", "<", "<=", ">", ">="}) ||
         (calls_built_in(call, {"||"}) && exprType(call) == TEXTOID) ||
         calls_built_in(call, {"concat", "left", "lower", "upper", "now"}) ||
         calls_built_in(call, {"ceil", "ceiling", "floor", "round", "trunc"}) ||
         calls_built_in(call, {"count", "sum", "avg", "min", "max", "string_agg"}) ||
         calls_built_in(call, {"row_number", "rank", "dense_rank", "percent_rank", "cume_dist"}) ||
         calls_built_in(call, {"first_value", "last_value", "lag", "lead"});
}

// A constant fraction works for every group or for none, and any two numbers can be compared.
bool is_safe_percentile(const Aggref* call) {
  return calls_built_in(as(call), {"percentile_cont", "percentile_disc"}) &&
         !depends_on_rows(as(call->aggdirectargs)) &&
         TypeCategory(llast_oid(call->aggargtypes)) == TYPCATEGORY_NUMERIC;
}

// A second row is an error in a scalar subquery.
bool is_safe_subquery(const SubLink* link) {
  const Query* query = as<Query>(link->subselect);
  return link->subLinkType == EXISTS_SUBLINK || link->subLinkType == ANY_SUBLINK ||
         link->subLinkType == ALL_SUBLINK ||
         (link->subLinkType == EXPR_SUBLINK && query->hasAggs && query->groupClause == NIL &&
          query->groupingSets == NIL);
}

// This says nothing of the node's operands.
bool is_safe(const Node* node, const Query* query) {
  switch (nodeTag(node)) {
    case T_List:
    case T_TargetEntry:
    case T_FromExpr:
    case T_JoinExpr:
    case T_RangeTblRef:
    case T_SetOperationStmt:
    case T_SortGroupClause:
    case T_Var:
    case T_Const:
    case T_Param:
    case T_SQLValueFunction:
    case T_GroupingFunc:
    case T_RelabelType:
    case T_CollateExpr:
    case T_BoolExpr:
    case T_NullTest:
    case T_BooleanTest:
    case T_CaseExpr:
    case T_CaseTestExpr:
    case T_CoalesceExpr:
    case T_ArrayCoerceExpr:
      return true;
    case T_SubscriptingRef:
      return type_is_array(as<SubscriptingRef>(node)->refcontainertype);
    case T_Aggref:
      return is_safe_by_name(node) || is_safe_percentile(as<Aggref>(node));
    case T_MinMaxExpr:
      return !may_fail_to_compare(node, as<MinMaxExpr>(node)->args);
    case T_NullIfExpr:
    case T_DistinctExpr:
      return !may_fail_to_compare(node, as<OpExpr>(node)->args);
    case T_ArrayExpr:
      return !as<ArrayExpr>(node)->multidims;
    case T_CoerceViaIO:
      return exprType(node) == TEXTOID;
    case T_CommonTableExpr:
      return !as<CommonTableExpr>(node)->cterecursive;
    case T_SubLink:
      return is_safe_subquery(as<SubLink>(node));
    case T_ScalarArrayOpExpr:
      return is_safe_operator(as<ScalarArrayOpExpr>(node)->opno) &&
             !may_fail_to_compare(node, lappend(NIL, linitial(as<ScalarArrayOpExpr>(node)->args)));
    case T_OpExpr:
      return (is_safe_operator(as<OpExpr>(node)->opno) || is_safe_by_name(node) ||
              is_safe_arithmetic(as<OpExpr>(node), query)) &&
             !may_fail_to_compare(node, as<OpExpr>(node)->args);
    case T_FuncExpr:
      return (get_func_leakproof(as<FuncExpr>(node)->funcid) || is_safe_by_name(node) ||
              is_safe_cast(as<FuncExpr>(node)) || has_safe_format(as<FuncExpr>(node))) &&
             !may_fail_to_compare(node, as<FuncExpr>(node)->args);
    case T_WindowFunc:
      return is_safe_by_name(node) ||
             (calls_built_in(node, {"ntile"}) &&
              is_positive_constant(as(linitial(as<WindowFunc>(node)->args))));
    default:
      return false;
  }
}

}  // namespace

// The place of an expression that is worked out before the query's aggregates. A query with no
// aggregates is not listed, since the planner may put off its input until after its sort.
Failures::Place Failures::Place::as_input() const {
  return {failures, query, NIL,
          query->hasAggs ? list_append_unique_ptr(list_copy(fed), as(query)) : fed};
}

bool Failures::visit_child(Node* node, void* place) {
  visit(node, *static_cast<Place*>(place));
  return false;
}

void Failures::visit(Node* node, Place place) {
  check_stack_depth();
  CHECK_FOR_INTERRUPTS();
  if (node == nullptr) {
    return;
  }
  if (IsA(node, Query)) {
    visit_query(as<Query>(node), place);
    return;
  }
  if (node == as(place.query->jointree) || list_member(place.grouping_keys, node) ||
      (IsA(node, Aggref) && as<Aggref>(node)->agglevelsup == 0)) {
    place = place.as_input();
  }
  if (!is_safe(node, place.query)) {
    Failures& all = *place.failures;
    List* fed = NIL;
    for (Query* each : Each<Query>(place.fed)) {
      fed = all.may_follow(each) ? fed : lappend(fed, each);
    }
    all.fed_ = fed;
    all.has_any_ = true;
  }
  expression_tree_walker(node, callback(visit_child), &place);
}

void Failures::visit_query(Query* query, Place place) {
  place.query = query;
  place.grouping_keys = get_sortgrouplist_exprs(query->groupClause, query->targetList);
  query_tree_walker(query, callback(visit_child), &place,
                    QTW_IGNORE_RANGE_TABLE | QTW_IGNORE_CTE_SUBQUERIES);
  Place input = place.as_input();
  range_table_walker(query->rtable, callback(visit_child), &input, 0);
  // A subquery may read a WITH query after the aggregates are known.
  visit(as(query->cteList), query->hasSubLinks ? place : input);
}

}  // namespace sketch::pg
