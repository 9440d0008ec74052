// Summarizes the rows of one range, with the stages of the batched scan.
#pragma once

#include "pg/index/summary_writer.h"
#include "pg/index/visible_pages.h"

namespace sketch::pg {

enum class Verdict {
  kWorthKeeping,
  // Merging it would take about as long as reading its rows.
  kNotWorthIt,
  // Memory ran out, or the summaries that it is made from have gone.
  kUnfinished,
};

struct RangeToSummarize {
  Relation table;
  PageRun pages;
  // It loses each page that is found to have changed.
  VisiblePages& visible;
  BufferAccessStrategy strategy;
  size_t most_bytes;
};

// Adds the entries for the range's all-visible pages. It works in the call's arena.
Verdict summarize_range(const RangeToSummarize& range, const IndexDefinition& definition,
                        int64 grain, SummaryWriter& summary);

}  // namespace sketch::pg
