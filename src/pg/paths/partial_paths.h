// Paths that give partial aggregates of one table, with the batched scan where it serves.
#pragma once

#include "pg/index_scan/forecast.h"
#include "pg/planner/group_estimate.h"

namespace sketch::pg {

// The ways in which a query's table may be read.
struct ScanWays {
  // True if the batched scan is worth a path by itself, and not only beside an index.
  bool needs_no_index() const { return may_batch && has_sketches && batches_pay; }

  bool may_batch = false;
  bool may_use_index = false;
  // The query has one of our aggregates, or a condition that probes a filter.
  bool has_sketches = false;
  // False if the groups are too small or too many for the batched scan to gain.
  bool batches_pay = false;
};

class PartialPaths {
 public:
  // `columns` are the keys, the carried columns and the aggregates, in that order.
  PartialPaths(PlannerInfo* root, RelOptInfo* input, const RelOptInfo& grouped, PathTarget* columns,
               const GroupEstimate& estimate, const ScanWays& ways, int trial_parameter);

  // Gives the partial aggregates of this path's rows, or null if the batched scan is of no use.
  Path* over(Path* scan);
  // The most groups that the last path can give, if an index tells. An entry is within one group.
  std::optional<double> most_groups() const {
    return uses_index_ ? std::optional(most_groups_) : std::nullopt;
  }

 private:
  struct Choice {
    Path* path;
    // Null for a path with no index.
    const IndexForecast* forecast;
  };

  Path* partial_path(Path* path);
  Path* partial_append(const AppendPath& original);
  Choice cheapest_of_ours(const Path& scan, bool may_use_index) const;
  Path* batched(const Path& scan, const IndexForecast* forecast) const;
  Path* unbatched(Path* scan);
  Path* restricted(Path* path) const;
  double known_groups_of(const Path& scan) const;
  double groups_of(const Path& scan) const;

  PlannerInfo* root_;
  RelOptInfo* input_;
  const RelOptInfo& grouped_;
  PathTarget* target_;
  GroupEstimate estimate_;
  ScanWays ways_;
  int trial_parameter_;
  bool has_keys_;
  double expected_groups_;
  AggClauseCosts costs_{};

  // These describe the path that is being made.
  double expected_rows_ = 0;
  double batched_rows_ = 0;
  double unbatched_rows_ = 0;
  double most_groups_ = 0;
  bool has_other_kinds_of_path_ = false;
  bool uses_index_ = false;
};

}  // namespace sketch::pg
