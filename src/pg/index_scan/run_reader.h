// Reads the runs of a table's pages that summaries can't answer for.
#pragma once

#include "pg/index/stored_summary.h"
#include "pg/scan/page_reader.h"

namespace sketch::pg {

class RunReader {
 public:
  RunReader(Arena* arena, Relation table, Snapshot snapshot, PageReader& page);

  // From now on it can pick out the rows of slices. It returns false if a time key is no plain
  // column, since working that out might raise an error that the query would not.
  bool prepare_for_slices(const IndexDefinition& definition);

  // It reads all the rows of these pages. The runs must be in order, and must not touch.
  void begin(const Vector<PageRun>& runs);
  // It reads only the rows of these slices, and returns how many pages those lie on.
  uint64 begin(const StoredSummary& summary, std::span<const StoredSummary::Slice* const> slices);
  // Moves the reader to the next page. It returns false when there are no more.
  bool next_page();

  void forget_runs();
  void end(MayRaise);

 private:
  void begin_run(MayRaise, PageRun run);
  void keep_rows_of_slices();

  Relation table_;
  Snapshot snapshot_;
  PageReader& page_;
  TableScanDesc scan_ = nullptr;

  Vector<PageRun> runs_;
  size_t next_run_ = 0;
  bool is_within_run_ = false;

  Vector<const Column*> times_;
  AttrNumber last_time_ = 0;
  // For each slice in turn, the span of each time key. It is empty if all rows are wanted.
  Vector<TimeSpan> spans_;
};

}  // namespace sketch::pg
