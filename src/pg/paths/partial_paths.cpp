#include "pg/paths/partial_paths.h"

#include <algorithm>

#include "pg/index_scan/indexed_table.h"
#include "pg/paths/columns.h"
#include "pg/paths/row_paths.h"
#include "pg/paths/server_grouping.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/built_in.h"
#include "pg/scan/plan.h"
#include "pg/scan/trial.h"
#include "pg/scan/whole_table.h"

extern "C" {
#include <access/table.h>
#include <access/tableam.h>
#include <access/transam.h>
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

// For costing. The trial notices at run time if the groups are much smaller.
constexpr double kUsualRowsInAGroup = 100;
// Printing a label and merging it again costs as much as the node saves on this many rows.
constexpr double kRowsForALabel = 10;
// Planning and starting a partition's scan costs as much as the node saves on this many rows, even
// if the partition is pruned at run time.
constexpr double kRowsForAPartition = 2000;
constexpr int kPartitionsTooFewToMatter = 4;
// Looking into a sketch index would slow down a query for which another finds fewer rows.
constexpr double kRowsForAForecast = 2000;

// The factors by which reading rows, and merging an index's entries, cost more than usual.
struct Slowness {
  double of_reading;
  double of_merging;
};

// Where batching would not pay by itself, the groups are passed on again and again.
constexpr Slowness kSlownessOfBadBatches{8, 3};

// The node reads only ordinary columns, and runs only aggregates that it knows will work outside
// the server's own Agg node.
bool is_beyond_the_node(const void* expression) {
  return any_node(expression, [](const Node* node) {
    if (IsA(node, Aggref)) {
      return as<Aggref>(node)->aggfnoid >= FirstNormalObjectId &&
             description_of(as<Aggref>(node)) == nullptr;
    }
    return (IsA(node, Var) && as<Var>(node)->varattno <= 0) || IsA(node, PlaceHolderVar) ||
           IsA(node, GroupingFunc);
  });
}

List* conditions_of(const RelOptInfo* rel) {
  return extract_actual_clauses(rel->baserestrictinfo, false);
}

// The planner can only guess how many rows such conditions find, and the scan runs for each outer
// row.
bool uses_outer_row(const PlannerInfo* root, const List* conditions) {
  Bitmapset* outer = nullptr;
  for (root = root->parent_root; root != nullptr; root = root->parent_root) {
    for (const PlannerParamItem* item : Each<PlannerParamItem>(root->plan_params)) {
      outer = bms_add_member(outer, item->paramId);
    }
  }
  return any_node(conditions, [&](const Node* node) {
    return IsA(node, Param) && as<Param>(node)->paramkind == PARAM_EXEC &&
           bms_is_member(as<Param>(node)->paramid, outer);
  });
}

bool is_heap(const PlannerInfo* root, const RelOptInfo* rel) {
  Relation table = table_open(planner_rt_fetch(rel->relid, root)->relid, NoLock);
  const bool has_heap_methods = table->rd_tableam == GetHeapamTableAmRoutine();
  table_close(table, NoLock);
  return has_heap_methods;
}

bool is_cheaper(const Path& a, const Path& b) {
  return compare_path_costs(as<Path>(&a), as<Path>(&b), TOTAL_COST) < 0;
}

PathTarget* with_partial_aggregates(PlannerInfo* root, PathTarget* columns) {
  PathTarget* target = copy_pathtarget(columns);
  target->exprs = as<List>(copyObjectImpl(target->exprs));
  for (Node* column : Each<Node>(target->exprs)) {
    if (IsA(column, Aggref)) {
      mark_partial_aggref(as<Aggref>(column), AGGSPLIT_INITIAL_SERIAL);
    }
  }
  return set_pathtarget_cost_width(root, target);
}

// Changes the cost of a batched scan to that of one with an index, which enable_seqscan leaves
// alone.
void reckon_with_index(Path& path, const Path& scan, const IndexForecast& forecast,
                       Slowness slowness) {
  const double processes = std::max(scan.parent->rows / scan.rows, 1.0);
  const double idling = std::max(processes / forecast.most_processes, 1.0);
  const Cost reading = (path.total_cost - scan.startup_cost) * forecast.share_read;
  const Cost merging = forecast.cost / processes;
  path.total_cost = idling * (slowness.of_reading * reading + slowness.of_merging * merging);
  path.rows = clamp_row_est(
      std::min(path.rows, path.rows * forecast.share_read + forecast.entries / processes));
#if PG_VERSION_NUM >= 180000
  path.disabled_nodes = 0;
#endif
}

ScanPlan plan_for(const PathTarget* target, List* conditions) {
  ScanPlan plan{.conditions = conditions};
  for (int i = 0; i < list_length(target->exprs); ++i) {
    void* column = list_nth(target->exprs, i);
    List*& part = get_pathtarget_sortgroupref(target, i) != 0 ? plan.keys
                  : IsA(column, Aggref)                       ? plan.aggregates
                                                              : plan.carried;
    part = lappend(part, column);
  }
  return plan;
}

Plan* make_plan(PlannerInfo* /*root*/, RelOptInfo* rel, CustomPath* path, List* target_list,
                List* clauses, List* /*children*/) {
  ScanPlan plan = plan_for(path->path.pathtarget, extract_actual_clauses(clauses, false));
  plan.set_numbers(path->custom_private);
  CustomScan* scan = makeNode(CustomScan);
  scan->methods = OidIsValid(plan.index) ? &kIndexScanMethods : &kScanMethods;
  scan->scan.scanrelid = rel->relid;
  scan->scan.plan.targetlist = target_list;
  plan.store_in(*scan);
  return &scan->scan.plan;
}

const CustomPathMethods kPathMethods = {"SketchScan", make_plan, nullptr};

}  // namespace

PartialPaths::PartialPaths(PlannerInfo* root, RelOptInfo* input, const RelOptInfo& grouped,
                           PathTarget* columns, const GroupEstimate& estimate, const ScanWays& ways,
                           int trial_parameter)
    : root_(root),
      input_(input),
      grouped_(grouped),
      target_(with_partial_aggregates(root, columns)),
      estimate_(estimate),
      ways_(ways),
      trial_parameter_(trial_parameter),
      has_keys_(group_clause_of(root) != NIL),
      expected_groups_(as<Path>(linitial(grouped.pathlist))->rows) {
  get_agg_clause_costs(root, AGGSPLIT_INITIAL_SERIAL, &costs_);
}

Path* PartialPaths::over(Path* scan) {
  // A failed trial would work out some rows' expressions twice. And the server tells a node's
  // columns apart by their expressions, so it would take two equal volatile keys for one.
  if (is_beyond_the_node(target_->exprs) ||
      (has_keys_ &&
       (may_have_effects(target_->exprs) || may_have_effects(conditions_of(input_))))) {
    return nullptr;
  }
  const Path* rows = without_projection(scan);
  const int partitions = IsA(rows, AppendPath) ? list_length(as<AppendPath>(rows)->subpaths) : 1;
  if (input_->rows < kRowsForAPartition * (partitions - kPartitionsTooFewToMatter)) {
    return nullptr;
  }
  expected_rows_ = scan->rows;
  batched_rows_ = unbatched_rows_ = most_groups_ = 0;
  has_other_kinds_of_path_ = uses_index_ = false;
  Path* partial = partial_path(scan);
  // The trial sees only batched rows. The other paths are planned again for the ordinary plan,
  // which only the server's own are known to allow.
  const bool suits_a_trial = unbatched_rows_ <= batched_rows_ / 8 && !has_other_kinds_of_path_;
  const bool is_of_use = uses_index_ || (batched_rows_ > 0 && ways_.needs_no_index());
  return is_of_use && (!has_keys_ || suits_a_trial) ? partial : nullptr;
}

Path* PartialPaths::partial_path(Path* path) {
  Path* scan = without_projection(path);
  if (IsA(scan, AppendPath)) {
    return partial_append(*as<AppendPath>(scan));
  }
  has_other_kinds_of_path_ = has_other_kinds_of_path_ || !reads_own_pages(*scan);
  if (reads_own_pages(*scan) && is_heap(root_, scan->parent) &&
      !is_beyond_the_node(conditions_of(scan->parent))) {
    // An index scan may have beaten the sequential scan, and still lose to the batched one.
    const bool may_be_brief =
        scan->pathtype != T_SeqScan &&
        (scan->rows < kRowsForAForecast || uses_outer_row(root_, conditions_of(scan->parent)));
    const auto [ours, forecast] =
        cheapest_of_ours(*create_seqscan_path(root_, scan->parent, nullptr, scan->parallel_workers),
                         ways_.may_use_index && !may_be_brief);
    const bool is_sure_gain = scan->pathtype == T_SeqScan && ways_.batches_pay;
    if (ours != nullptr && (is_sure_gain || is_cheaper(*ours, *unbatched(path)))) {
      batched_rows_ += scan->rows;
      uses_index_ = uses_index_ || forecast != nullptr;
      most_groups_ += forecast != nullptr
                          ? forecast->entries + forecast->share_read * scan->parent->rows
                          : scan->parent->rows;
      return ours;
    }
  }
  unbatched_rows_ += scan->rows;
  most_groups_ += scan->parent->rows;
  return unbatched(path);
}

// A copy keeps the original's pruning at run time, and its division of the work among workers.
Path* PartialPaths::partial_append(const AppendPath& original) {
  AppendPath* append = makeNode(AppendPath);
  *append = original;
  append->subpaths = NIL;
  Path& path = append->path;
  path.pathtarget = target_in(root_, input_, path.parent, target_);
  path.pathkeys = NIL;
  path.rows = 0;
#if PG_VERSION_NUM >= 180000
  path.disabled_nodes = 0;
#endif
  Cost before = 0;
  Cost after = 0;
  for (Path* child : Each<Path>(original.subpaths)) {
    Path* partial = partial_path(child);
    append->subpaths = lappend(append->subpaths, partial);
    path.rows += partial->rows;
#if PG_VERSION_NUM >= 180000
    path.disabled_nodes += partial->disabled_nodes;
#endif
    before += child->total_cost;
    after += partial->total_cost;
  }
  // The Append's own cost for each row all but vanishes.
  path.total_cost -= cpu_tuple_cost / 2 * original.path.rows;
  path.total_cost *= before > 0 ? after / before : 1;
  path.startup_cost = path.total_cost;
  return restricted(&path);
}

PartialPaths::Choice PartialPaths::cheapest_of_ours(const Path& scan, bool may_use_index) const {
  Choice cheapest{ways_.may_batch ? batched(scan, nullptr) : nullptr, nullptr};
  if (may_use_index && has_sketch_index(*scan.parent)) {
    const ScanPlan plan =
        plan_for(target_in(root_, input_, scan.parent, target_), conditions_of(scan.parent));
    for (const auto* forecast : Each<IndexForecast>(forecast_indexes(root_, *scan.parent, plan))) {
      Path* indexed = batched(scan, forecast);
      if (cheapest.path == nullptr || is_cheaper(*indexed, *cheapest.path)) {
        cheapest = {indexed, forecast};
      }
    }
  }
  return cheapest;
}

Path* PartialPaths::batched(const Path& scan, const IndexForecast* forecast) const {
  CustomPath* custom = makeNode(CustomPath);
  custom->methods = &kPathMethods;
  const ScanPlan plan{
      .trial_parameter = trial_parameter_,
      .expected_rows = static_cast<int>(std::min<double>(expected_rows_, PG_INT32_MAX)),
      .index = forecast != nullptr ? forecast->index : InvalidOid};
  custom->custom_private = plan.numbers();
  Path& path = custom->path;
  path = scan;
  path.type = T_CustomPath;
  path.pathtype = T_CustomScan;
  path.pathtarget = target_in(root_, input_, scan.parent, target_);
  path.rows = groups_of(scan);
  // Reading a row and adding it each cost about half of what they do one row at a time.
  const double rows_read = scan.parent->tuples * scan.rows / std::max(scan.parent->rows, 1.0);
  path.total_cost += (costs_.transCost.per_tuple * scan.rows - cpu_tuple_cost * rows_read) / 2;
  const double groups = known_groups_of(scan);
  const double labels = std::min(scan.rows, groups * estimate_.group_labels);
  path.total_cost += (kFewestRowsInAGroup * groups + kRowsForALabel * labels) * cpu_tuple_cost / 2;
  const Slowness slowness = ways_.batches_pay ? Slowness{1, 1} : kSlownessOfBadBatches;
  if (forecast != nullptr) {
    reckon_with_index(path, scan, *forecast, slowness);
  } else {
    path.total_cost *= slowness.of_reading;
  }
  path.startup_cost = path.total_cost;
  return restricted(&path);
}

// A partition that is read some other way is aggregated the ordinary way.
Path* PartialPaths::unbatched(Path* scan) {
  RelOptInfo* rel = scan->parent;
  scan = as<Path>(
      create_projection_path(root_, rel, scan, target_in(root_, input_, rel, input_->reltarget)));
  return restricted(as<Path>(create_agg_path(
      root_, rel, scan, target_in(root_, input_, rel, target_), unsorted_strategy(root_),
      AGGSPLIT_INITIAL_SERIAL, group_clause_of(root_), NIL, &costs_, groups_of(*scan))));
}

// The aggregates and their arguments must be safe in a worker too.
Path* PartialPaths::restricted(Path* path) const {
  path->parallel_safe = path->parallel_safe && grouped_.consider_parallel;
  return path;
}

// Each partition and each worker meets all the scattered groups, but only its share of the others.
double PartialPaths::known_groups_of(const Path& scan) const {
  const double share = scan.rows / std::max(input_->rows, 1.0);
  return std::min(scan.rows, std::max(estimate_.scattered_groups, share * estimate_.fewest_groups));
}

double PartialPaths::groups_of(const Path& scan) const {
  const double guess = std::min(expected_groups_, scan.rows / kUsualRowsInAGroup);
  return has_keys_ ? clamp_row_est(std::max(guess, known_groups_of(scan))) : 1;
}

}  // namespace sketch::pg
