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

class SummaryWriter {
 public:
  SummaryWriter(Arena* arena, const IndexDefinition& definition, int64 grain);

  // Several entries may have the same keys. The tallies are written at once.
  void add(const Entry& entry, std::span<Tally* const> tallies, std::span<const PageRun> pages);

  size_t entries() const { return drafts_.size(); }
  // About how large the summary will be.
  size_t size() const { return pool_.size(); }
  // How much of the grain the times of a row's entry span on average.
  double share_of_grain() const { return spanned_rows_ / std::max(rows_, 1.0); }
  // The values of the first time key, without those that are centuries away.
  TimeSpan reach() const { return reach_; }

  Vector<uint8_t> finish();

 private:
  // An entry has these pieces in the pool, and then one for each tally.
  enum Piece { kBuckets, kPages, kOutline, kFirstTally };
  // An entry is known by the number of its first piece.
  using Draft = size_t;

  Arena* arena() const { return pool_.get_allocator().arena(); }
  template <class Write>
  void add_piece(Write write);
  Bytes piece(Draft draft, size_t which) const;
  void note_times(const Entry& entry);
  void write_slices(Writer& writer) const;
  void write_pages(Writer& writer, std::span<const Draft> slice) const;

  const IndexDefinition& definition_;
  int64 grain_;
  Vector<Draft> drafts_;
  Vector<uint8_t> pool_;
  Vector<size_t> piece_starts_;
  double rows_ = 0;
  double spanned_rows_ = 0;
  TimeSpan reach_;
};

// A summary as it is read from the index. VACUUM may reuse its pages at any time, so each step of
// reading it returns false if it has gone.
class StoredSummary {
 public:
  struct Slice {
    size_t first_entry;
    size_t end_entry;
    // As write_runs() gives them.
    Bytes pages;
  };

  StoredSummary(Arena* arena, const IndexDefinition& definition, Directory directory, uint32 zone,
                Place place, const Slot& slot);

  bool read_entries();
  bool read_tallies(size_t measure);

  std::span<const Slice> slices() const { return slices_; }
  std::span<const Entry> entries() const { return entries_; }
  // The times of all a slice's entries together, for one time key.
  TimeSpan span_of(const Slice& slice, size_t key) const;
  Bytes tally(size_t measure, size_t entry) const { return tallies_[measure][entry]; }

 private:
  Arena* arena() const { return entries_.get_allocator().arena(); }
  std::optional<Bytes> read(size_t offset, size_t end) const;
  bool copy_from_page(MayRaise, size_t offset, std::span<uint8_t> into) const;

  const IndexDefinition& definition_;
  Directory directory_;
  uint32 zone_;
  Place place_;
  Slot slot_;

  Region section_ends_;
  Vector<Slice> slices_;
  Vector<Entry> entries_;
  Vector<TimeSpan> times_;
  Vector<std::span<Bytes>> tallies_;
};

}  // namespace sketch::pg
