// Has Citus run our aggregates on its workers.
#pragma once

#include "pg/bridge/nodes.h"

extern "C" {
#include <utils/guc.h>
}

namespace sketch::pg {

// What was done to the calls of our aggregates in a query.
struct CitusCalls {
  bool some_were_replaced = false;
  // The query reads shards, and has a call that Citus sees under its own name.
  bool some_are_bare = false;
};

// Changes the query in place, before Citus plans it. It disguises the calls that gather rows from
// many shards. It reveals any other, such as those that a worker is sent.
CitusCalls prepare_for_citus(MayRaise raise, Query* query);

// Citus 15 splits any aggregate that has a combine function, and fails on one that takes items of
// any type. This makes it gather the rows, as earlier versions do.
void keep_citus_from_splitting(GucAction how_long);

}  // namespace sketch::pg
