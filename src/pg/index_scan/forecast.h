// What the planner can expect of a sketch index for one scan.
#pragma once

#include "pg/scan/plan.h"

namespace sketch::pg {

struct IndexForecast {
  Oid index;
  // The share of the table that would still be read.
  double share_read;
  // The entries that would be merged, and what it costs to find and merge them.
  double entries;
  Cost cost;
  // The most processes that could share the work.
  double most_processes;
};

bool has_sketch_index(const RelOptInfo& table);

// Gives an IndexForecast for each of the table's indexes that could answer for some of its pages.
List* forecast_indexes(const PlannerInfo* root, const RelOptInfo& table, const ScanPlan& plan);

}  // namespace sketch::pg
