#include "pg/index_scan/run_reader.h"

extern "C" {
#include <access/heapam.h>
#include <utils/rel.h>
}

namespace sketch::pg {

RunReader::RunReader(Arena* arena, Relation table, Snapshot snapshot, PageReader& page)
    : table_(table), snapshot_(snapshot), page_(page), runs_(arena), times_(arena), spans_(arena) {}

bool RunReader::prepare_for_slices(const IndexDefinition& definition) {
  if (!std::all_of(definition.times.begin(), definition.times.end(),
                   [](const IndexColumn& key) { return IsA(key.value, Var); })) {
    return false;
  }
  for (const IndexColumn& key : definition.times) {
    last_time_ = std::max(last_time_, as<Var>(key.value)->varattno);
    times_.push_back(&page_.column(as<Var>(key.value)->varattno));
  }
  return true;
}

void RunReader::forget_runs() {
  runs_.clear();
  spans_.clear();
  next_run_ = 0;
  is_within_run_ = false;
}

void RunReader::begin(const Vector<PageRun>& runs) {
  forget_runs();
  runs_ = runs;
}

// Slices are different buckets, so a row is within the spans of its own slice and of no other.
uint64 RunReader::begin(const StoredSummary& summary,
                        std::span<const StoredSummary::Slice* const> slices) {
  forget_runs();
  for (const StoredSummary::Slice* slice : slices) {
    read_runs(slice->pages, runs_);
    for (size_t key = 0; key < times_.size(); ++key) {
      spans_.push_back(summary.span_of(*slice, key));
    }
  }
  join_runs(runs_);
  return count_pages(runs_);
}

// This is a scan of a range of TIDs, which the table's statistics don't count as a sequential one.
void RunReader::begin_run(MayRaise, PageRun run) {
  MemoryContext caller = MemoryContextSwitchTo(context_of(runs_.get_allocator().arena()));
  if (scan_ == nullptr) {
    scan_ = heap_beginscan(table_, snapshot_, 0, nullptr, nullptr,
                           SO_TYPE_TIDRANGESCAN | SO_ALLOW_STRAT | SO_ALLOW_PAGEMODE);
  } else {
    table_rescan(scan_, nullptr);
  }
  heap_setscanlimits(scan_, run.first, run.size());
  MemoryContextSwitchTo(caller);
}

bool RunReader::next_page() {
  while (is_within_run_ || next_run_ < runs_.size()) {
    is_within_run_ = server([&](MayRaise raise) {
      if (!is_within_run_) {
        begin_run(raise, runs_[next_run_++]);
      }
      return page_.next_page(raise, scan_);
    });
    if (is_within_run_) {
      keep_rows_of_slices();
      return true;
    }
  }
  return false;
}

void RunReader::keep_rows_of_slices() {
  if (spans_.empty()) {
    return;
  }
  page_.read_through(last_time_);
  page_.keep_if([&](size_t row) {
    const auto has_row = [row](const Column* time, TimeSpan span) {
      return span.has((*time)[row]);
    };
    for (auto slice = spans_.begin(); slice != spans_.end(); slice += times_.size()) {
      if (std::equal(times_.begin(), times_.end(), slice, has_row)) {
        return true;
      }
    }
    return false;
  });
}

void RunReader::end(MayRaise) {
  if (scan_ != nullptr) {
    table_endscan(scan_);
  }
}

}  // namespace sketch::pg
