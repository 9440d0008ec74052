// What the planner tells the batched scan.
#pragma once

#include "pg/bridge/nodes.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace sketch::pg {

// The node gives the keys, then the carried columns, and then the aggregates.
struct ScanPlan {
  // Reads what store_in() wrote, once the planner has finished with it.
  static ScanPlan of(const CustomScan& scan);
  void store_in(CustomScan& scan) const;
  // The last three fields, as a list that a path can carry.
  List* numbers() const;
  void set_numbers(const List* numbers);

  // They are in the order that row security and their costs demand.
  List* conditions = NIL;
  List* keys = NIL;
  // These are columns that the query needs from any one row of each group.
  List* carried = NIL;
  List* aggregates = NIL;

  // The executor's parameter that holds the trial. A scan with no keys has none.
  int trial_parameter = -1;
  // The rows that one process is expected to aggregate, in all partitions together.
  int expected_rows = 0;
  // The sketch index that answers for some of the pages, if there is one.
  Oid index = InvalidOid;
};

}  // namespace sketch::pg
