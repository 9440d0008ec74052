// Reads a summary from the pages of an index.
#pragma once

#include "pg/index/summary.h"

namespace sketch::pg {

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
