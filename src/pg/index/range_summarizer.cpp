#include "pg/index/range_summarizer.h"

#include "pg/scan/groups.h"
#include "pg/scan/steps.h"

extern "C" {
#include <commands/vacuum.h>
#include <executor/executor.h>
#include <utils/memutils.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// A range is given up once it has an entry for so few of its rows. A few entries are always kept.
constexpr uint64 kFewestRowsInAnEntry = 4;
constexpr uint64 kAlwaysAllowedEntries = 16;

// The usual blocks double up to 8 MB, and the last could pass the limit on memory by as much. Small
// blocks would go back to the system after each range, and be faulted in again for the next.
Arena* create_arena_within(Arena* parent, size_t most_bytes) {
  const size_t block = MAXALIGN(std::min<size_t>(most_bytes / 8, ALLOCSET_DEFAULT_MAXSIZE));
  return arena_of(server([&] {
    return AllocSetContextCreate(context_of(parent), "sketch entries", 0, block, block);
  }));
}

// The first of these rows whose value is compressed or out of line, or else their end.
size_t next_toasted(const Groups::Source& source, size_t first, size_t end) {
  const Column& column = *source.column;
  while (source.type.length == -1 && first < end &&
         (column.nulls[first] || is_plain(varlena_of(column.values[first])))) {
    ++first;
  }
  return source.type.length == -1 ? first : end;
}

// An entry that is still taking rows.
struct OpenEntry {
  OpenEntry(Arena* arena, const IndexDefinition& definition)
      : times(definition.times.size(), arena), tallies(arena), pages(arena) {
    tallies.reserve(definition.measures.size());
    for (const IndexColumn& column : definition.measures) {
      tallies.push_back(column.measure->begin(arena));
    }
  }

  uint64 rows = 0;
  Vector<TimeSpan> times;
  Vector<Tally*> tallies;
  Vector<PageRun> pages;
};

class RangeSummarizer {
 public:
  RangeSummarizer(Arena* arena, PlanState& node, const RangeToSummarize& range,
                  const IndexDefinition& definition, int64 grain, SummaryWriter& summary)
      : range_(range),
        definition_(definition),
        summary_(summary),
        entries_memory_(create_arena_within(arena, range.most_bytes)),
        scratch_(create_child_arena(arena)),
        unpacked_keys_(create_child_arena(arena)),
        page_(arena, RelationGetDescr(range.table)),
        steps_(arena, page_, node, definition.predicate),
        times_(arena),
        sources_(arena),
        measured_(arena),
        runs_(arena) {
    for (const IndexColumn& key : definition.times) {
      times_.push_back(
          {&steps_.column_of(key.value), create<Column>(arena), {key.base_type, grain}});
      sources_.push_back({times_.back().bucket, {sizeof(int64), true}});
    }
    for (const IndexColumn& key : definition.keys) {
      sources_.push_back({&steps_.column_of(key.value), key.type});
    }
    for (const IndexColumn& column : definition.measures) {
      measured_.push_back({&steps_.column_of(column.value), column.type});
    }
  }

  Verdict run() {
    const uint64 pages = range_.visible.count(range_.pages);
    uint64 pages_read = 0;
    for (uint64 page = range_.pages.first; page < range_.pages.end; ++page) {
      if (range_.visible.first_run({page, page + 1}, true).size() == 0) {
        continue;
      }
      take_page(page);
      const uint64 entries = summary_.entries() + (groups_ != nullptr ? groups_->all().size() : 0);
      const uint64 foreseen_rows = table_rows_ * pages / ++pages_read;
      if (entries > kAlwaysAllowedEntries + foreseen_rows / kFewestRowsInAnEntry) {
        return Verdict::kNotWorthIt;
      }
      if (is_too_large()) {
        return Verdict::kUnfinished;
      }
    }
    close_entries();
    if (summary_.size() > pages * BLCKSZ) {
      return Verdict::kNotWorthIt;
    }
    return is_too_large() ? Verdict::kUnfinished : Verdict::kWorthKeeping;
  }

 private:
  struct TimeKey {
    const Column* time;
    Column* bucket;
    Buckets buckets;
  };

  // The open entries may take half of the memory. The summary is copied once, and its containers
  // have spare room.
  bool is_too_large() const { return has_overrun_ || summary_.size() > range_.most_bytes / 6; }

  // No snapshot is needed, since every row of an all-visible page is visible. The pin keeps the
  // rows in place once the lock is gone.
  Buffer open_page(MayRaise, BlockNumber number) {
#if PG_VERSION_NUM >= 180000
    vacuum_delay_point(false);
#else
    vacuum_delay_point();
#endif
    const Buffer buffer =
        ReadBufferExtended(range_.table, MAIN_FORKNUM, number, RBM_NORMAL, range_.strategy);
    LockBuffer(buffer, BUFFER_LOCK_SHARE);
    Page page = BufferGetPage(buffer);
    std::array<OffsetNumber, kBatchRows> rows;  // NOLINT(*-member-init): filled just below
    size_t count = 0;
    if (PageIsAllVisible(page)) {
      const OffsetNumber last = std::min<size_t>(PageGetMaxOffsetNumber(page), rows.size());
      for (OffsetNumber row = FirstOffsetNumber; row <= last; ++row) {
        rows[count] = row;
        count += ItemIdIsNormal(PageGetItemId(page, row)) ? 1 : 0;
      }
    } else {
      range_.visible.hide(number);
    }
    page_.take_page(buffer, std::span(rows).first(count));
    LockBuffer(buffer, BUFFER_LOCK_UNLOCK);
    return buffer;
  }

  void take_page(BlockNumber number) {
    const Buffer buffer = server([&](MayRaise raise) { return open_page(raise, number); });
    table_rows_ += page_.rows();
    steps_.begin_page();
    while (const size_t rows = steps_.next_batch()) {
      take_batch(number, rows);
      if (MemoryContextMemAllocated(context_of(entries_memory_), false) > range_.most_bytes / 2) {
        close_entries();
      }
    }
    server([&] { ReleaseBuffer(buffer); });
  }

  void take_batch(BlockNumber page, size_t rows) {
    fill_keys(rows);
    if (has_overrun_) {
      return;
    }
    if (groups_ == nullptr) {
      groups_ = create<Groups>(entries_memory_, entries_memory_, sources_, sources_.size(), 1);
    }
    groups_->divide(rows, runs_);
    // One page can point to gigabytes of toasted values, so memory is then checked for each row.
    const bool has_toast =
        std::any_of(measured_.begin(), measured_.end(),
                    [&](const Groups::Source& each) { return next_toasted(each, 0, rows) < rows; });
    const CallArena in_scratch(scratch_);
    for (const Run& run : runs_) {
      OpenEntry& entry = entry_of(*run.states);
      if (!times_.empty()) {
        append_run(entry.pages, {page, page + 1});
      }
      const size_t step = has_toast ? 1 : run.end - run.begin;
      for (size_t first = run.begin; first < run.end && !has_overrun_; first += step) {
        add_rows_to(entry, first, first + step);
        has_overrun_ = has_toast && context_of(entries_memory_)->mem_allocated > range_.most_bytes;
      }
    }
  }

  void fill_keys(size_t rows) {
    for (TimeKey& key : times_) {
      key.bucket->nulls = key.time->nulls;
      for (size_t row = 0; row < rows; ++row) {
        key.bucket->values[row] = key.buckets.start_of(DatumGetInt64(key.time->values[row]));
      }
    }
    // Keys are compared by their bytes, and no two toast pointers are alike.
    MemoryContextReset(context_of(unpacked_keys_));
    const CallArena for_this_batch(unpacked_keys_);
    for (const Groups::Source& key : sources_) {
      for (size_t row = next_toasted(key, 0, rows); row < rows && !has_overrun_;
           row = next_toasted(key, row + 1, rows)) {
        Datum& value = as<Column>(key.column)->values[row];
        value = PointerGetDatum(detoast(varlena_of(value)));
        has_overrun_ = context_of(unpacked_keys_)->mem_allocated > range_.most_bytes / 4;
      }
    }
  }

  void add_rows_to(OpenEntry& entry, size_t first, size_t end) {
    entry.rows += end - first;
    for (size_t i = 0; i < times_.size(); ++i) {
      TimeSpan span = entry.times[i];
      for (size_t row = first; row < end; ++row) {
        span.widen(TimeSpan::of((*times_[i].time)[row]));
      }
      entry.times[i] = span;
    }
    for (size_t i = 0; i < measured_.size(); ++i) {
      entry.tallies[i]->add(*measured_[i].column, first, end);
    }
    if (!context_of(scratch_)->isReset) {
      MemoryContextReset(context_of(scratch_));
    }
  }

  OpenEntry& entry_of(GroupState& state) {
    if (state.is_null) {
      state = {PointerGetDatum(create<OpenEntry>(entries_memory_, entries_memory_, definition_)),
               false, true};
    }
    return *as<OpenEntry>(DatumGetPointer(state.value));
  }

  void close_entries() {
    const CallArena in_scratch(scratch_);
    for (size_t i = 0; groups_ != nullptr && i < groups_->all().size() && !is_too_large(); ++i) {
      close(groups_->all()[i]);
      MemoryContextReset(context_of(scratch_));
    }
    groups_ = nullptr;
    MemoryContextReset(context_of(entries_memory_));
  }

  void close(const Groups::Group& group) {
    host::poll();
    Writer keys(scratch_);
    for (size_t i = 0; i < definition_.keys.size(); ++i) {
      write_value(keys, group.values[times_.size() + i], definition_.keys[i].type);
    }
    const OpenEntry& entry = entry_of(*group.states);
    summary_.add({entry.rows, entry.times, keys.written()}, entry.tallies, entry.pages);
  }

  const RangeToSummarize& range_;
  const IndexDefinition& definition_;
  SummaryWriter& summary_;
  Arena* entries_memory_;
  Arena* scratch_;
  Arena* unpacked_keys_;
  bool has_overrun_ = false;

  PageReader page_;
  Steps steps_;
  Vector<TimeKey> times_;
  // The buckets of the time keys, and then the other keys.
  Vector<Groups::Source> sources_;
  Vector<Groups::Source> measured_;
  Groups* groups_ = nullptr;
  Vector<Run> runs_;
  // It includes those that a partial index leaves out.
  uint64 table_rows_ = 0;
};

}  // namespace

Verdict summarize_range(const RangeToSummarize& range, const IndexDefinition& definition,
                        int64 grain, SummaryWriter& summary) {
  // The steps compile their expressions for a node of a plan, so this stands in for one.
  PlanState node{};
  node.state = server([] { return CreateExecutorState(); });
  Arena* arena = call_arena();
  const Verdict verdict =
      create<RangeSummarizer>(arena, arena, node, range, definition, grain, summary)->run();
  server([&] {
    ExecResetTupleTable(node.state->es_tupleTable, false);
    FreeExecutorState(node.state);
  });
  return verdict;
}

}  // namespace sketch::pg
