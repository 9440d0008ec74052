// The options of a sketch index as a whole.
#pragma once

#include "pg/bridge/server.h"

extern "C" {
#include <storage/block.h>
#include <utils/relcache.h>
}

namespace sketch::pg {

// An index keeps those that it was built with, whatever ALTER INDEX says afterwards.
struct IndexOptions {
  static constexpr int kMostPagesInARange = 32768;

  static IndexOptions declared_for(MayRaise, Relation index);

  // In microseconds.
  int64 grain;
  uint64 pages_per_range;
};

// The access method's amoptions.
bytea* parse_index_options(Datum given, bool validate);

}  // namespace sketch::pg
