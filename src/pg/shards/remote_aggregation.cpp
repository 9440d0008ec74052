#include "pg/shards/remote_aggregation.h"

#include <string_view>

#include "pg/paths/row_paths.h"

extern "C" {
#include <catalog/pg_type.h>
#include <foreign/fdwapi.h>
#include <foreign/foreign.h>
#include <nodes/makefuncs.h>
#include <optimizer/pathnode.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

// postgres_fdw leaves out an implicit cast, for the other server's parser to put back. It would not
// do so for an item, which may be of any type.
void spell_out_casts(List* expressions) {
  any_node(expressions, [](Node* node) {
    CoercionForm* form = IsA(node, FuncExpr)      ? &as<FuncExpr>(node)->funcformat
                         : IsA(node, RelabelType) ? &as<RelabelType>(node)->relabelformat
                                                  : nullptr;
    if (form != nullptr && *form == COERCE_IMPLICIT_CAST) {
      *form = COERCE_EXPLICIT_CAST;
    }
    return false;
  });
}

// A shard's column may have another type than is declared here, since its values travel as text.
Node* cast_columns(Node* node, void* /*context*/) {
  if (node == nullptr || !IsA(node, Var)) {
    return expression_tree_mutator(node, callback(cast_columns), nullptr);
  }
  return as(makeRelabelType(as<Expr>(node), exprType(node), exprTypmod(node), exprCollation(node),
                            COERCE_EXPLICIT_CAST));
}

// postgres_fdw would send such a value as text, which no server can read.
bool is_anonymous_row(const Node* node) {
  return (IsA(node, Const) || IsA(node, Param) || IsA(node, FuncExpr)) &&
         (exprType(node) == RECORDOID || exprType(node) == RECORDARRAYOID);
}

// postgres_fdw prints the constants of a condition in forms that any server reads alike, but those
// of a select list by the session's settings. These hold until the returned level ends.
int print_constants_portably() {
  const int level = NewGUCNestLevel();
  for (const auto& [name, value] : {std::pair("DateStyle", "ISO"),
                                    {"IntervalStyle", "postgres"},
                                    {"extra_float_digits", "3"},
                                    {"search_path", "pg_catalog"}}) {
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  }
  return level;
}

ForeignScan* make_remote_plan(PlannerInfo* root, RelOptInfo* grouped, Oid table, ForeignPath* path,
                              List* target_list, List* conditions, Plan* outer) {
  const RelOptInfo* partition = find_base_rel(root, bms_singleton_member(grouped->relids));
  const int level = print_constants_portably();
  ForeignScan* plan = partition->fdwroutine->GetForeignPlan(root, grouped, table, path, target_list,
                                                            conditions, outer);
  AtEOXact_GUC(true, level);
  return plan;
}

// It is in none of the planner's lists, so it has only the path that we ask for.
RelOptInfo* grouped_relation_of(const RelOptInfo& partition, PathTarget* target) {
  RelOptInfo* grouped = makeNode(RelOptInfo);
  grouped->reloptkind = RELOPT_OTHER_UPPER_REL;
  grouped->relids = partition.relids;
  grouped->reltarget = target;
  grouped->serverid = partition.serverid;
  grouped->userid = partition.userid;
  grouped->useridiscurrent = partition.useridiscurrent;
  grouped->fdwroutine = new (palloc(sizeof(FdwRoutine))) FdwRoutine(*partition.fdwroutine);
  grouped->fdwroutine->GetForeignPlan = make_remote_plan;
  return grouped;
}

}  // namespace

// Another wrapper may send a function to a server that has a different one of that name.
bool is_read_by_postgres_fdw(Path* rows) {
  const Path* scan = without_projection(rows);
  if (!IsA(scan, ForeignPath)) {
    return false;
  }
  const Oid wrapper = GetForeignServer(scan->parent->serverid)->fdwid;
  return std::string_view(get_func_name(GetForeignDataWrapper(wrapper)->fdwhandler)) ==
         "postgres_fdw_handler";
}

// This makes the call that the planner makes for full partitionwise aggregation.
Path* remote_aggregation(PlannerInfo* root, RelOptInfo* partition, PathTarget* target,
                         GroupPathExtraData grouping) {
  if (any_node(target->exprs, is_anonymous_row)) {
    return nullptr;
  }
  spell_out_casts(target->exprs);
  target->exprs = as<List>(cast_columns(as(target->exprs), nullptr));
  RelOptInfo* grouped = grouped_relation_of(*partition, target);
  grouping.patype = PARTITIONWISE_AGGREGATE_FULL;
  // With use_remote_estimate, this sends the query to be explained.
  const int level = print_constants_portably();
  partition->fdwroutine->GetForeignUpperPaths(root, UPPERREL_GROUP_AGG, partition, grouped,
                                              &grouping);
  AtEOXact_GUC(true, level);
  return grouped->pathlist != NIL ? as<Path>(linitial(grouped->pathlist)) : nullptr;
}

}  // namespace sketch::pg
