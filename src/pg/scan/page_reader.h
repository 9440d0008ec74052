// The first stage of the batched scan. It gives a heap table as columns, one page at a time.
//
// The server still finds each page and decides which of its rows are visible, so pruning,
// serializable conflicts, read-ahead and the sharing of pages among workers all work as usual.
#pragma once

#include "pg/generic/batch.h"

extern "C" {
#include <access/relscan.h>
#include <access/tupdesc.h>
#include <storage/buf.h>
}

namespace sketch::pg {

class PageReader {
 public:
  PageReader(Arena* arena, TupleDesc descriptor);

  TupleDesc descriptor() const { return descriptor_; }
  // Asks for a column to be read from now on.
  Column& column(AttrNumber number);

  // Moves to the next page that has a visible row. It returns false at the end of the table.
  bool next_page(MayRaise, TableScanDesc scan);
  // Takes these rows of a page, which the caller keeps pinned.
  void take_page(Buffer buffer, std::span<const OffsetNumber> rows);
  size_t rows() const { return rows_; }

  // Fills the columns up to this one, for the rows that are still kept. The values point into the
  // page.
  void read_through(AttrNumber number);
  void read_the_rest() { read_through(static_cast<AttrNumber>(attributes_.size())); }

  // Keeps only the rows for which passes(row) is true.
  template <class Passes>
  void keep_if(Passes passes) {
    std::array<uint16_t, kBatchRows> kept;  // NOLINT(*-member-init): filled just below
    size_t count = 0;
    for (size_t row = 0, rows = rows_; row < rows; ++row) {
      kept[count] = row;
      count += passes(row);
    }
    keep(std::span(kept).first(count));
  }

  // Copies one row of the filled columns over an earlier one.
  void move_row(size_t from, size_t to);

 private:
  struct Attribute {
    int16 length;
    bool by_value;
    uint8_t alignment;
    // The value of a column that was added after a row was written.
    NullableDatum missing;
    // Null if the attribute is only stepped over.
    Column* column;
  };

  void begin_rows();
  void keep(std::span<const uint16_t> kept);
  template <bool kMayBeAbsent>
  void read_attribute(size_t index);
  template <bool kMayBeAbsent, class Fetch>
  void read_values(size_t index, Fetch fetch);

  TupleDesc descriptor_;
  // Up to the last that is asked for.
  Vector<Attribute> attributes_;
  Vector<Column*> columns_;
  Column* discarded_;

  // Pages that were read in order mostly lie in neighbouring buffers, with their rows at like
  // places. While that holds, this is the distance at which to prefetch the next page's rows.
  size_t to_next_page_ = 0;
  Buffer buffer_ = InvalidBuffer;

  size_t rows_ = 0;
  size_t attributes_read_ = 0;
  // True if some row has a NULL, or fewer columns than are asked for.
  bool has_absent_values_ = false;
  std::array<const HeapTupleHeaderData*, kBatchRows> tuples_{};
  // Where each row's next attribute starts, before it is aligned.
  std::array<const char*, kBatchRows> cursors_{};
};

}  // namespace sketch::pg
