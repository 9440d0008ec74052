#include "pg/shards/foreign_partitions.h"

#include "pg/bridge/entry.h"
#include "pg/paths/choice.h"
#include "pg/paths/columns.h"
#include "pg/paths/paths.h"
#include "pg/paths/row_paths.h"
#include "pg/paths/server_grouping.h"
#include "pg/planner/settings.h"
#include "pg/shards/remote_aggregation.h"
#include "pg/shards/split_query.h"

extern "C" {
#include <optimizer/pathnode.h>
#include <optimizer/restrictinfo.h>
}

namespace sketch::pg {
namespace {

// Sending a group's sketch and merging it costs about as much as sending this many rows.
constexpr double kFewestRowsInASentGroup = 8;
constexpr double kGroupsTooFewToMatter = 1000;

bool groups_are_too_small(const RelOptInfo& input, const GroupEstimate& estimate) {
  return estimate.fewest_groups > kGroupsTooFewToMatter &&
         input.rows < kFewestRowsInASentGroup * estimate.fewest_groups;
}

class ShardPaths {
 public:
  ShardPaths(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
             const GroupPathExtraData& grouping, const SplitQuery& split)
      : root_(root),
        input_(input),
        split_(split),
        groups_(as<Path>(linitial(grouped->pathlist))->rows),
        grouping_(grouping) {
    grouping_.havingQual = nullptr;
  }

  // Gives the parts of all the partitions, or null if no server would compute its own.
  Path* parts_of(const AppendPath& rows, const GroupEstimate& estimate) const {
    List* parts = NIL;
    List* other_rows = NIL;
    for (Path* partition : Each<Path>(rows.subpaths)) {
      if (Path* remote =
              is_read_by_postgres_fdw(partition) ? remote_parts(partition->parent) : nullptr) {
        parts = lappend(parts, remote);
      } else {
        other_rows = lappend(other_rows, partition);
      }
    }
    if (parts == NIL) {
      return nullptr;
    }
    if (other_rows != NIL) {
      parts = lappend(parts, local_parts(append_of(other_rows, rows.path.pathtarget), estimate));
    }
    return append_of(parts, split_.parts);
  }

  // The ways to group the rows of a path.
  List* aggregations(RelOptInfo* rel, Path* rows, PathTarget* target,
                     const AggClauseCosts& costs) const {
    const auto aggregation = [&](Path* input, AggStrategy strategy) {
      return create_agg_path(root_, rel, input, target, strategy, AGGSPLIT_SIMPLE,
                             group_clause_of(root_), NIL, &costs, groups_);
    };
    if (group_clause_of(root_) == NIL) {
      return list_of({aggregation(rows, unsorted_strategy(root_))});
    }
    List* paths = NIL;
    if ((grouping_.flags & GROUPING_CAN_USE_HASH) != 0) {
      paths = lappend(paths, aggregation(rows, AGG_HASHED));
    }
    if ((grouping_.flags & GROUPING_CAN_USE_SORT) != 0) {
      List* order = root_->group_pathkeys;
      Path* sorted = order != NIL ? as<Path>(create_sort_path(root_, rel, rows, order, -1)) : rows;
      paths = lappend(paths, aggregation(sorted, AGG_SORTED));
    }
    return paths;
  }

 private:
  Path* remote_parts(RelOptInfo* partition) const {
    PathTarget* target = target_in(root_, input_, partition, split_.parts);
    Path* path = remote_aggregation(root_, partition, target, grouping_);
    // Pruning at run time knows a path's partition by its relation. This step leaves no node in the
    // plan, but on PostgreSQL 14 it keeps the shards from running at once.
    return path != nullptr && has_parameters()
               ? as<Path>(create_projection_path(root_, partition, path, target))
               : path;
  }

  bool has_parameters() const {
    return any_node(extract_actual_clauses(input_->baserestrictinfo, false),
                    [](const Node* node) { return IsA(node, Param); });
  }

  // The partitions are planned as if they were the whole table, so they get the batched scan.
  Path* local_parts(Path* append, const GroupEstimate& estimate) const {
    auto* rows = as<Path>(create_projection_path(root_, input_, append, input_->reltarget));
    auto* table = new (palloc(sizeof(RelOptInfo))) RelOptInfo(*input_);
    table->pathlist = list_of({rows});
    table->cheapest_total_path = rows;
    table->rows = rows->rows;
    RelOptInfo* local = makeNode(RelOptInfo);
    local->reloptkind = RELOPT_UPPER_REL;
    local->reltarget = split_.parts;
    for (Path* path : Each<Path>(aggregations(local, rows, split_.parts, split_.part_costs))) {
      add_path(local, path);
    }
    add_scan_paths(root_, table, local, grouping_, estimate);
    set_cheapest(local);
    return local->cheapest_total_path;
  }

  Path* append_of(List* paths, PathTarget* target) const {
    auto* append =
        as<Path>(create_append_path(root_, input_, paths, NIL, NIL, nullptr, 0, false, -1));
    append->pathtarget = target;
    return append;
  }

  PlannerInfo* root_;
  RelOptInfo* input_;
  SplitQuery split_;
  double groups_;
  GroupPathExtraData grouping_;
};

// A path that appends the table's partitions, if any of them is behind postgres_fdw.
const AppendPath* rows_of_shards(const RelOptInfo& input) {
  for (Path* path : Each<Path>(input.reloptkind == RELOPT_BASEREL ? input.pathlist : NIL)) {
    const auto* rows = as<AppendPath>(without_projection(path));
    for (Path* partition : Each<Path>(IsA(rows, AppendPath) ? rows->subpaths : NIL)) {
      if (is_read_by_postgres_fdw(partition)) {
        return rows;
      }
    }
  }
  return nullptr;
}

}  // namespace

bool aggregate_on_foreign_partitions(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
                                     const GroupPathExtraData& grouping,
                                     const GroupEstimate& estimate) {
  const AppendPath* rows = settings::enable_pushdown ? rows_of_shards(*input) : nullptr;
  if (rows == nullptr || has_custom_or_foreign_path(*grouped) ||
      groups_are_too_small(*input, estimate)) {
    return false;
  }
  // Another role may have other rights to the aggregates.
  root->glob->dependsOnRole = true;
  const std::optional<SplitQuery> split = raising(
      [&](MayRaise raise) { return split_query(raise, root, *grouped, grouping.havingQual); });
  if (!split) {
    return false;
  }
  ShardPaths paths(root, input, grouped, grouping, *split);
  Path* parts = paths.parts_of(*rows, estimate);
  if (parts == nullptr) {
    return false;
  }
  // Costs can't choose here. A foreign table often has no statistics, a bucket of time is taken for
  // as many groups as there are rows, and sending a row is priced far too low.
  grouped->pathlist = NIL;
  for (Path* merging :
       Each<Path>(paths.aggregations(grouped, parts, split->merged, split->merging_costs))) {
    add_path(grouped, create_renaming_path(merging, split->columns, grouped->reltarget,
                                           as<List>(grouping.havingQual)));
  }
  return true;
}

}  // namespace sketch::pg
