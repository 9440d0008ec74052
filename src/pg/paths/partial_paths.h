// Paths that give partial aggregates of one table, with the batched scan where it serves.
#pragma once

#include "pg/planner/group_estimate.h"

namespace sketch::pg {

// The keys that the server groups by. From PostgreSQL 16 it leaves out those that can't differ.
List* group_clause_of(const PlannerInfo* root);
// The way to aggregate rows that are in no order.
AggStrategy unsorted_strategy(const PlannerInfo* root);

class PartialPaths {
 public:
  // `columns` are the keys, the carried columns and the aggregates, in that order.
  PartialPaths(PlannerInfo* root, RelOptInfo* input, const RelOptInfo& grouped, PathTarget* columns,
               const GroupEstimate& estimate, int trial_parameter);

  // Gives the partial aggregates of this path's rows, or null if the batched scan is of no use.
  Path* over(Path* scan);

 private:
  Path* partial_path(Path* path);
  Path* partial_append(const AppendPath& original);
  Path* batched(const Path& scan);
  Path* unbatched(Path* scan);
  Path* restricted(Path* path) const;
  double known_groups_of(const Path& scan) const;
  double groups_of(const Path& scan) const;
  PathTarget* target_in(const RelOptInfo* rel, PathTarget* target) const;

  PlannerInfo* root_;
  RelOptInfo* input_;
  const RelOptInfo& grouped_;
  PathTarget* target_;
  GroupEstimate estimate_;
  int trial_parameter_;
  bool has_keys_;
  double expected_groups_;
  AggClauseCosts costs_{};

  // These describe the path that is being made.
  double expected_rows_ = 0;
  double batched_rows_ = 0;
  double unbatched_rows_ = 0;
  bool has_other_kinds_of_path_ = false;
};

}  // namespace sketch::pg
