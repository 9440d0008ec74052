// How much of a table its index can answer for at this moment.
#pragma once

#include "pg/index/time_span.h"
#include "pg/index/zone_view.h"

namespace sketch::pg {

struct Coverage {
  struct Size {
    void add(const Slot& slot) {
      ++summaries;
      entries += slot.entries;
      bytes += slot.bytes;
    }

    double summaries;
    double entries;
    double bytes;
  };

  // It looks at no more than so many zones, spread evenly, and scales up what it finds.
  static Coverage of(Relation table, Relation index, uint32 most_zones = PG_UINT32_MAX);

  IndexOptions options;
  double table_pages;
  double summarized_pages;
  // The pages whose keys repeat too seldom to be worth a summary.
  double declined_pages;
  // The summaries of single ranges, and the fewest that stand for the same pages.
  Size finest;
  Size coarsest;
  // How much of the grain the times of a row's entry span on average.
  double share_of_grain;
  TimeSpan reach;
};

}  // namespace sketch::pg
