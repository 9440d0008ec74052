// How many groups a query has, and what memory our aggregates take in them.
#pragma once

#include <optional>

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// The planner's own count of groups can be far too high: it takes the day of a timestamp to have as
// many values as the timestamp. These counts rely only on keys that have statistics of their own,
// or that keep a column's values apart.
struct GroupEstimate {
  double fewest_groups = 1;
  // The groups that a scan meets all at once, because their key is not in the table's order.
  double scattered_groups = 1;
  // The most that one of the fewest groups takes, and the most that all groups take together.
  double group_bytes = 0;
  double all_bytes = 0;
  // The most labels that the sketches of one group keep.
  double group_labels = 0;
  bool merges_sketches = false;
};

// Fills in only the two counts of groups, and leaves the sizes at 0.
GroupEstimate count_groups(PlannerInfo* root, double rows);

// There is no estimate for a query that has none of our aggregates.
std::optional<GroupEstimate> estimate_groups(PlannerInfo* root, double rows);

}  // namespace sketch::pg
