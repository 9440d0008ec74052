// Merges the summaries of neighbouring ranges, so that a query has fewer entries to merge.
#pragma once

#include "pg/index/range_summarizer.h"
#include "pg/index/zone_view.h"

namespace sketch::pg {

// Adds the entries for a place whose ranges all have summaries. It works in the call's arena.
Verdict summarize_place(const ZoneView& view, Place place, const IndexDefinition& definition,
                        size_t most_bytes, SummaryWriter& summary);

}  // namespace sketch::pg
