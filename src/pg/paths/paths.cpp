#include "pg/paths/paths.h"

#include <algorithm>
#include <cmath>

#include "pg/index_scan/forecast.h"
#include "pg/paths/choice.h"
#include "pg/paths/columns.h"
#include "pg/paths/partial_paths.h"
#include "pg/paths/row_paths.h"
#include "pg/paths/server_grouping.h"
#include "pg/planner/probe_condition.h"
#include "pg/planner/settings.h"
#include "pg/scan/grouping.h"
#include "pg/scan/trial.h"

extern "C" {
#include <optimizer/paramassign.h>
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/prep.h>
#include <optimizer/tlist.h>
}

namespace sketch::pg {
namespace {

// Below these, the node takes longer to plan and to start than it saves.
constexpr double kFewestRowsInATable = 32;
constexpr double kFewestRowsWithKeys = 2000;
// An ordinary plan that neither sorts nor hashes is beaten only by groups of this many rows.
constexpr double kFewestRowsInAnOrderedGroup = 512;
// The Finalize step makes copies of a state, which matters only for a very large one.
constexpr double kMostBytesInAGroup = 64 << 20;

// The keys, then the columns and the aggregates that the rest of the query needs.
PathTarget* columns_for(PlannerInfo* root, const PathTarget* grouped, Node* having) {
  PathTarget* columns = create_empty_pathtarget();
  List* others = lappend(NIL, having);
  for (int i = 0; i < list_length(grouped->exprs); ++i) {
    const Index reference = get_pathtarget_sortgroupref(grouped, i);
    if (reference != 0 &&
        get_sortgroupref_clause_noerr(reference, group_clause_of(root)) != nullptr) {
      add_column_to_pathtarget(columns, as<Expr>(list_nth(grouped->exprs, i)), reference);
    } else {
      others = lappend(others, list_nth(grouped->exprs, i));
    }
  }
  return with_columns_for(root, columns, others);
}

// The Agg or Group node that the planner would choose for this order. Its list has the cheapest
// first.
const Path* ordinary_path(const RelOptInfo& grouped, List* order) {
  for (const Path* path : Each<Path>(grouped.pathlist)) {
    if ((IsA(path, AggPath) || IsA(path, GroupPath)) &&
        pathkeys_contained_in(order, path->pathkeys)) {
      return path;
    }
  }
  return nullptr;
}

class PathMaker {
 public:
  PathMaker(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped, Node* having,
            const GroupEstimate& estimate, const ScanWays& ways)
      : root_(root),
        grouped_(grouped),
        having_(having),
        has_keys_(group_clause_of(root) != NIL),
        columns_(columns_for(root, grouped->reltarget, having)),
        trial_parameter_(has_keys_ ? assign_special_exec_param(root) : -1),
        partial_paths_(root, input, *grouped, columns_, estimate, ways, trial_parameter_) {
    get_agg_clause_costs(root, AGGSPLIT_FINAL_DESERIAL, &costs_);
  }

  // Makes the paths that do this scan in batches, if enough of it can be.
  void make_paths_for(Path* scan, bool is_parallel) {
    Path* partial = partial_paths_.over(scan);
    if (partial == nullptr) {
      return;
    }
    most_groups_ = std::min(most_groups_, partial_paths_.most_groups().value_or(most_groups_));
    const bool has_partitions = IsA(partial, AppendPath);
    const double groups = partial->rows;
    if (is_parallel) {
      double rows = partial->rows * partial->parallel_workers;
      partial = as<Path>(
          create_gather_path(root_, grouped_, partial, partial->pathtarget, nullptr, &rows));
    }
    if (!has_keys_) {
      AggPath* whole = finalized(partial, unsorted_strategy(root_), 1);
      paths_ = lappend(paths_, has_partitions ? choice(*whole, nullptr) : &whole->path);
      return;
    }
    if (const Path* ordinary = ordinary_path(*grouped_, NIL)) {
      paths_ = lappend(paths_, choice(*finalized(partial, AGG_HASHED, groups), ordinary));
    }
    List* order = root_->group_pathkeys;
    if (const Path* ordinary = order != NIL ? ordinary_path(*grouped_, order) : nullptr) {
      Path* sorted = as<Path>(create_sort_path(root_, grouped_, partial, order, -1));
      paths_ = lappend(paths_, choice(*finalized(sorted, AGG_SORTED, groups), ordinary));
    }
  }

  // They wait until all are made, because each that is added may free an ordinary path.
  void add_paths() const {
    for (Path* path : Each<Path>(paths_)) {
      add_path(grouped_, path);
    }
    // The planner takes at::date to have as many values as at. So many groups would bring on JIT
    // compilation, which takes far longer than the query, so the index's entries cap them.
    for (Path* path : Each<Path>(grouped_->pathlist)) {
      path->rows = std::min(path->rows, clamp_row_est(most_groups_));
    }
  }

 private:
  AggPath* finalized(Path* partial, AggStrategy strategy, double groups) const {
    AggPath* path = create_agg_path(root_, grouped_, partial, grouped_->reltarget, strategy,
                                    AGGSPLIT_FINAL_DESERIAL, group_clause_of(root_),
                                    as<List>(having_), &costs_, groups);
    // Paths of one relation must agree on their rows, or they would not be compared by cost.
    path->path.rows = as<Path>(linitial(grouped_->pathlist))->rows;
    return path;
  }

  Path* choice(const AggPath& batched, const Path* ordinary) const {
    return create_choice_path(batched, ordinary, columns_, trial_parameter_);
  }

  PlannerInfo* root_;
  RelOptInfo* grouped_;
  Node* having_;
  bool has_keys_;
  PathTarget* columns_;
  int trial_parameter_;
  PartialPaths partial_paths_;
  AggClauseCosts costs_{};
  List* paths_ = NIL;
  double most_groups_ = HUGE_VAL;
};

bool has_index_in_order(const RelOptInfo& input, List* order) {
  // A Gather Merge may have got its order by sorting, and is known by not being parallel safe.
  const auto is_in_order = [&](const Path* path) {
    return path->parallel_safe == input.consider_parallel &&
           pathkeys_contained_in(order, path->pathkeys);
  };
  return order != NIL && any_in<Path>(input.pathlist, is_in_order);
}

bool is_tiny(const PlannerInfo* root, const RelOptInfo& input) {
  return group_clause_of(root) != NIL ? std::max(input.tuples, input.rows) < kFewestRowsWithKeys
                                      : input.tuples < kFewestRowsInATable && input.pages == 1;
}

bool batches_pay(PlannerInfo* root, const RelOptInfo& input, const GroupEstimate& estimate) {
  const double rows = std::max(input.tuples, input.rows);
  const double fewest_rows = has_index_in_order(input, root->group_pathkeys)
                                 ? kFewestRowsInAnOrderedGroup
                                 : kFewestRowsInAGroup;
  const bool groups_are_tiny =
      estimate.fewest_groups > 1 && rows < fewest_rows * estimate.fewest_groups;
  // Groups that do not fit would be passed on again and again, with a few rows each.
  const auto limit = static_cast<double>(group_memory_limit());
  const bool groups_fit =
      estimate.scattered_groups == 1 ||
      std::min(estimate.scattered_groups * estimate.group_bytes, estimate.all_bytes) <= 2 * limit;
  // Merging a stored sketch takes far longer than reading its row, so there is nothing to gain.
  return !groups_are_tiny && groups_fit && !estimate.merges_sketches &&
         estimate.group_bytes <= std::max(kMostBytesInAGroup, limit);
}

bool probes_whole_pages(const RelOptInfo& input) {
  return any_in<RestrictInfo>(input.baserestrictinfo, [](const RestrictInfo* condition) {
    return ProbeCondition::of(condition->clause).has_value();
  });
}

bool reads_a_sketch_index(const PlannerInfo* root) {
  bool does = false;
  for (int i = 1; i < root->simple_rel_array_size; ++i) {
    does = does ||
           (root->simple_rel_array[i] != nullptr && has_sketch_index(*root->simple_rel_array[i]));
  }
  return does;
}

}  // namespace

void add_scan_paths(PlannerInfo* root, RelOptInfo* input, RelOptInfo* grouped,
                    const GroupPathExtraData& grouping,
                    const std::optional<GroupEstimate>& of_sketches) {
  const bool reads_one_table =
      IS_SIMPLE_REL(input) && input->rtekind == RTE_RELATION && !IS_DUMMY_REL(input);
  const bool can_split =
      (grouping.flags & GROUPING_CAN_PARTIAL_AGG) != 0 &&
      (root->parse->groupClause == NIL || (grouping.flags & GROUPING_CAN_USE_HASH) != 0);
  if (!reads_one_table || !can_split || has_custom_or_foreign_path(*grouped) ||
      is_tiny(root, *input)) {
    return;
  }
  ScanWays ways{.may_batch = settings::enable_batch_scan,
                .may_use_index = settings::enable_index_scan && reads_a_sketch_index(root),
                .has_sketches = of_sketches || probes_whole_pages(*input)};
  if (!ways.may_use_index && !ways.has_sketches) {
    return;
  }
  const GroupEstimate estimate =
      of_sketches ? *of_sketches : count_groups(root, input->cheapest_total_path->rows);
  ways.batches_pay = batches_pay(root, *input, estimate);
  if (!ways.may_use_index && !ways.needs_no_index()) {
    return;
  }
  PathMaker maker(root, input, grouped, grouping.havingQual, estimate, ways);
  Path* cheapest = input->cheapest_total_path;
  if (Path* serial = ways.may_use_index ? plain_serial_path(root, cheapest) : cheapest) {
    maker.make_paths_for(serial, false);
  }
  if (grouped->consider_parallel && input->partial_pathlist != NIL) {
    maker.make_paths_for(as<Path>(linitial(input->partial_pathlist)), true);
  }
  maker.add_paths();
}

}  // namespace sketch::pg
