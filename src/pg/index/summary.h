// A summary of some pages: the rows of GROUP BY over the index's keys, with each time bucketed.
//
// Its entries are divided into slices, one for each bucket. A slice of a single range knows the
// pages of its rows, so that a query can read those rows when it can't use the entries.
//
// The bytes begin with the end of each section. The first section has the slices and the entries'
// keys. Then comes one for each measure, so that a query reads only those that it needs.
#pragma once

#include "pg/index/definition.h"
#include "pg/index/directory.h"
#include "pg/index/page_run.h"
#include "pg/index/time_span.h"

namespace sketch::pg {

struct Entry {
  uint64 rows;
  std::span<const TimeSpan> times;
  // The values of the other keys, as write_value() gives them.
  Bytes keys;
};

// The stamp on the pages of a summary.
inline uint64 stamp_of(uint32 zone, const Slot& slot) { return uint64{zone} << 32 | slot.stamp; }

// The buckets of an entry's times, as bytes that are the same for all entries of a slice.
void write_buckets(Writer& writer, const IndexDefinition& definition, int64 grain,
                   std::span<const TimeSpan> times);

}  // namespace sketch::pg
