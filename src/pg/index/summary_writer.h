// Makes the bytes of a summary from its entries.
#pragma once

#include "pg/index/summary.h"

namespace sketch::pg {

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

}  // namespace sketch::pg
