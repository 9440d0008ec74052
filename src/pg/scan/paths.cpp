#include "pg/scan/paths.h"

#include <algorithm>

#include "pg/planner/aggregates.h"
#include "pg/scan/grouping.h"
#include "pg/scan/node.h"

extern "C" {
#include <access/table.h>
#include <access/tableam.h>
#include <access/transam.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <optimizer/appendinfo.h>
#include <optimizer/cost.h>
#include <optimizer/pathnode.h>
#include <optimizer/planner.h>
#include <optimizer/prep.h>
#include <optimizer/restrictinfo.h>
#include <optimizer/tlist.h>
#include <parser/parsetree.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// Passing a state on costs about as much as the node saves on this many rows.
constexpr double kFewestRowsInAGroup = 8;
constexpr double kFewestRowsInATable = 32;
// For costing. The node notices at run time if its groups are much smaller.
constexpr double kUsualRowsInAGroup = 100;

List* group_clause_of(const PlannerInfo* root) {
#if PG_VERSION_NUM >= 160000
  return root->processed_groupClause;
#else
  return root->parse->groupClause;
#endif
}

// The node reads only ordinary columns, and runs only aggregates that it knows will work outside
// the server's own Agg node.
bool is_beyond_the_node(const void* expression) {
  return any_node(expression, [](const Node* node) {
    if (IsA(node, Aggref)) {
      return as<Aggref>(node)->aggfnoid >= FirstNormalObjectId &&
             transition_of(as<Aggref>(node)) == nullptr;
    }
    return (IsA(node, Var) && as<Var>(node)->varattno <= 0) || IsA(node, PlaceHolderVar) ||
           IsA(node, GroupingFunc);
  });
}

bool is_heap(const PlannerInfo* root, const RelOptInfo* rel) {
  Relation table = table_open(planner_rt_fetch(rel->relid, root)->relid, NoLock);
  const bool has_heap_methods = table->rd_tableam == GetHeapamTableAmRoutine();
  table_close(table, NoLock);
  return has_heap_methods;
}

// The keys, then the partial aggregates and any columns that the rest of the query still needs.
PathTarget* partial_target(PlannerInfo* root, const PathTarget* grouped, Node* having) {
  PathTarget* target = create_empty_pathtarget();
  List* others = lappend(NIL, having);
  for (int i = 0; i < list_length(grouped->exprs); ++i) {
    const Index reference = get_pathtarget_sortgroupref(grouped, i);
    if (reference != 0 &&
        get_sortgroupref_clause_noerr(reference, group_clause_of(root)) != nullptr) {
      add_column_to_pathtarget(target, as<Expr>(list_nth(grouped->exprs, i)), reference);
    } else {
      others = lappend(others, list_nth(grouped->exprs, i));
    }
  }
  const int flags = PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS | PVC_INCLUDE_PLACEHOLDERS;
  const List* needed = pull_var_clause(as(others), flags);
  for (const bool aggregates : {false, true}) {
    for (Node* each : Each<Node>(needed)) {
      if (IsA(each, Aggref) != aggregates) {
        continue;
      }
      if (aggregates) {
        each = as(copyObjectImpl(each));
        mark_partial_aggref(as<Aggref>(each), AGGSPLIT_INITIAL_SERIAL);
      }
      add_new_column_to_pathtarget(target, as<Expr>(each));
    }
  }
  return set_pathtarget_cost_width(root, target);
}

Plan* make_plan(PlannerInfo* /*root*/, RelOptInfo* rel, CustomPath* path, List* target_list,
                List* clauses, List* /*children*/) {
  CustomScan* scan = makeNode(CustomScan);
  scan->methods = &kScanMethods;
  scan->scan.scanrelid = rel->relid;
  scan->scan.plan.targetlist = target_list;
  ScanPlan plan{.conditions = extract_actual_clauses(clauses, false)};
  const PathTarget* target = path->path.pathtarget;
  for (int i = 0; i < list_length(target->exprs); ++i) {
    void* column = list_nth(target->exprs, i);
    List*& part = get_pathtarget_sortgroupref(target, i) != 0 ? plan.keys
                  : IsA(column, Aggref)                       ? plan.aggregates
                                                              : plan.carried;
    part = lappend(part, column);
  }
  plan.store_in(*scan);
  return &scan->scan.plan;
}

const CustomPathMethods kPathMethods = {kScanName, make_plan, nullptr};

class PathMaker {
 public:
  PathMaker(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
            const GroupPathExtraData& grouping)
      : root_(root),
        input_(input),
        grouped_(grouped),
        having_(grouping.havingQual),
        target_(partial_target(root, grouped->reltarget, having_)),
        has_keys_(group_clause_of(root) != NIL),
        expected_rows_(as<Path>(linitial(grouped->pathlist))->rows) {
    get_agg_clause_costs(root, AGGSPLIT_INITIAL_SERIAL, &partial_costs_);
    get_agg_clause_costs(root, AGGSPLIT_FINAL_DESERIAL, &final_costs_);
  }

  // Adds the paths that do this scan in batches, if any part of it can be.
  void add_paths_for(Path* scan, bool is_parallel) {
    has_batched_ = false;
    Path* partial = is_beyond_the_node(target_->exprs) ? nullptr : partial_path(scan);
    if (!has_batched_) {
      return;
    }
    const double groups = partial->rows;
    if (is_parallel) {
      double rows = partial->rows * partial->parallel_workers;
      partial = as<Path>(create_gather_path(root_, grouped_, partial, target_, nullptr, &rows));
    }
    if (!has_keys_) {
      finalize(partial, root_->parse->groupClause == NIL ? AGG_PLAIN : AGG_SORTED, 1);
      return;
    }
    finalize(partial, AGG_HASHED, groups);
    if (root_->group_pathkeys != NIL) {
      finalize(as<Path>(create_sort_path(root_, grouped_, partial, root_->group_pathkeys, -1)),
               AGG_SORTED, groups);
    }
  }

 private:
  void finalize(Path* partial, AggStrategy strategy, double groups) {
    AggPath* path = create_agg_path(root_, grouped_, partial, grouped_->reltarget, strategy,
                                    AGGSPLIT_FINAL_DESERIAL, group_clause_of(root_),
                                    as<List>(having_), &final_costs_, groups);
    // Paths of one relation must agree on their rows, or they would not be compared by cost.
    path->path.rows = expected_rows_;
    add_path(grouped_, &path->path);
  }

  Path* partial_path(Path* path) {
    Path* scan = IsA(path, ProjectionPath) ? as<ProjectionPath>(path)->subpath : path;
    if (IsA(scan, AppendPath)) {
      return partial_append(*as<AppendPath>(scan));
    }
    if (scan->pathtype == T_SeqScan && is_heap(root_, scan->parent) &&
        !is_beyond_the_node(extract_actual_clauses(scan->parent->baserestrictinfo, false))) {
      return batched(*scan);
    }
    // A partition that is read some other way is aggregated the ordinary way.
    RelOptInfo* rel = path->parent;
    path = as<Path>(create_projection_path(root_, rel, path, target_in(rel, input_->reltarget)));
    const AggStrategy strategy = has_keys_                          ? AGG_HASHED
                                 : root_->parse->groupClause == NIL ? AGG_PLAIN
                                                                    : AGG_SORTED;
    return restricted(as<Path>(create_agg_path(root_, rel, path, target_in(rel, target_), strategy,
                                               AGGSPLIT_INITIAL_SERIAL, group_clause_of(root_), NIL,
                                               &partial_costs_, groups_of(*path))));
  }

  // A copy keeps the original's pruning at run time, and its division of the work among workers.
  Path* partial_append(const AppendPath& original) {
    AppendPath* append = makeNode(AppendPath);
    *append = original;
    append->subpaths = NIL;
    Path& path = append->path;
    path.pathtarget = target_in(path.parent, target_);
    path.pathkeys = NIL;
    path.rows = 0;
    Cost before = 0;
    Cost after = 0;
    for (Path* child : Each<Path>(original.subpaths)) {
      Path* partial = partial_path(child);
      append->subpaths = lappend(append->subpaths, partial);
      path.rows += partial->rows;
      before += child->total_cost;
      after += partial->total_cost;
    }
    // The Append's own cost for each row all but vanishes.
    path.total_cost -= cpu_tuple_cost / 2 * original.path.rows;
    path.total_cost *= before > 0 ? after / before : 1;
    path.startup_cost = path.total_cost;
    return restricted(&path);
  }

  Path* batched(const Path& scan) {
    has_batched_ = true;
    CustomPath* custom = makeNode(CustomPath);
    custom->methods = &kPathMethods;
    Path& path = custom->path;
    path = scan;
    path.type = T_CustomPath;
    path.pathtype = T_CustomScan;
    path.pathtarget = target_in(scan.parent, target_);
    path.rows = groups_of(scan);
    // Reading a row and adding it each cost about half of what they do one row at a time.
    const double rows_read = scan.parent->tuples * scan.rows / std::max(scan.parent->rows, 1.0);
    path.total_cost +=
        (partial_costs_.transCost.per_tuple * scan.rows - cpu_tuple_cost * rows_read) / 2;
    path.startup_cost = path.total_cost;
    return restricted(&path);
  }

  // The aggregates and their arguments must be safe in a worker too.
  Path* restricted(Path* path) const {
    path->parallel_safe = path->parallel_safe && grouped_->consider_parallel;
    return path;
  }

  double groups_of(const Path& scan) const {
    return has_keys_ ? clamp_row_est(std::min(expected_rows_, scan.rows / kUsualRowsInAGroup)) : 1;
  }

  // A target of the whole input, in terms of one of its partitions.
  PathTarget* target_in(const RelOptInfo* rel, PathTarget* target) const {
    if (rel == input_) {
      return target;
    }
    AppendRelInfo* link = root_->append_rel_array[rel->relid];
    PathTarget* translated = copy_pathtarget(
        target_in(find_base_rel(root_, static_cast<int>(link->parent_relid)), target));
    translated->exprs = as<List>(adjust_appendrel_attrs(root_, as(translated->exprs), 1, &link));
    return translated;
  }

  PlannerInfo* root_;
  RelOptInfo* input_;
  RelOptInfo* grouped_;
  Node* having_;
  PathTarget* target_;
  bool has_keys_;
  double expected_rows_;
  AggClauseCosts partial_costs_{};
  AggClauseCosts final_costs_{};
  bool has_batched_ = false;
};

// Groups that do not fit would be passed on again and again, with a few rows each.
bool pays_for(const RelOptInfo& input, const GroupEstimate& estimate) {
  const bool is_tiny = input.tuples < kFewestRowsInATable && input.pages == 1;
  const bool groups_are_tiny =
      estimate.fewest_groups > 1 &&
      std::max(input.tuples, input.rows) < kFewestRowsInAGroup * estimate.fewest_groups;
  const bool groups_fit =
      estimate.scattered_groups == 1 || estimate.scattered_groups * estimate.group_bytes <=
                                            2 * static_cast<double>(group_memory_limit());
  return !is_tiny && !groups_are_tiny && groups_fit;
}

}  // namespace

void add_scan_paths(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
                    const GroupPathExtraData& grouping, const GroupEstimate& estimate) {
  const bool reads_one_table =
      IS_SIMPLE_REL(input) && input->rtekind == RTE_RELATION && !IS_DUMMY_REL(input);
  const bool can_split =
      (grouping.flags & GROUPING_CAN_PARTIAL_AGG) != 0 &&
      (root->parse->groupClause == NIL || (grouping.flags & GROUPING_CAN_USE_HASH) != 0);
  if (!reads_one_table || !can_split || !pays_for(*input, estimate)) {
    return;
  }
  PathMaker maker(root, input, grouped, grouping);
  maker.add_paths_for(input->cheapest_total_path, false);
  if (grouped->consider_parallel && input->partial_pathlist != NIL) {
    maker.add_paths_for(as<Path>(linitial(input->partial_pathlist)), true);
  }
}

}  // namespace sketch::pg
