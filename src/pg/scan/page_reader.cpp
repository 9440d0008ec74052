#include "pg/scan/page_reader.h"

#include "core/format/bytes.h"

extern "C" {
#include <access/heapam.h>
#include <access/tupmacs.h>
#include <catalog/pg_type.h>
#include <miscadmin.h>
#include <pgstat.h>
#include <storage/bufmgr.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

constexpr size_t kCacheLine = 64;

const char* aligned(const char* place, uintptr_t alignment) {
  return place + (-reinterpret_cast<uintptr_t>(place) & (alignment - 1));
}

void count_as_read(Relation table, size_t rows) {
  if (table->pgstat_info != nullptr) {
#if PG_VERSION_NUM >= 160000
    table->pgstat_info->counts.tuples_returned += static_cast<PgStat_Counter>(rows);
#else
    table->pgstat_info->t_counts.t_tuples_returned += static_cast<PgStat_Counter>(rows);
#endif
  }
}

}  // namespace

PageReader::PageReader(Arena* arena, TupleDesc descriptor)
    : descriptor_(descriptor),
      attributes_(arena),
      columns_(arena),
      discarded_(create<Column>(arena)) {}

Column& PageReader::column(AttrNumber number) {
  while (attributes_.size() < static_cast<size_t>(number)) {
    const int index = static_cast<int>(attributes_.size());
    const FormData_pg_attribute& stored = *TupleDescAttr(descriptor_, index);
    NullableDatum missing{};
    missing.value = server([&] { return getmissingattr(descriptor_, index + 1, &missing.isnull); });
    const auto alignment = static_cast<uint8_t>(att_align_nominal(1, stored.attalign));
    attributes_.push_back({stored.attlen, stored.attbyval, alignment, missing, nullptr});
  }
  Column*& column = attributes_[number - 1].column;
  if (column == nullptr) {
    column = columns_.emplace_back(create<Column>(columns_.get_allocator().arena()));
  }
  return *column;
}

bool PageReader::next_page(MayRaise, TableScanDesc scan) {
  CHECK_FOR_INTERRUPTS();
  HeapTuple first = heap_getnext(scan, ForwardScanDirection);
  if (first == nullptr) {
    return false;
  }
  // With an MVCC snapshot the server has listed the page's visible rows, which the pin keeps in
  // place.
  if ((scan->rs_flags & SO_ALLOW_PAGEMODE) != 0) {
    auto* heap = reinterpret_cast<HeapScanDesc>(scan);
    take_page(heap->rs_cbuf, std::span(heap->rs_vistuples, heap->rs_ntuples));
    heap->rs_cindex = heap->rs_ntuples - 1;
    count_as_read(scan->rs_rd, rows_ - 1);
  } else {
    tuples_[0] = first->t_data;
    rows_ = 1;
    begin_rows();
  }
  return true;
}

void PageReader::take_page(Buffer buffer, std::span<const OffsetNumber> rows) {
  Page page = BufferGetPage(buffer);
  rows_ = rows.size();
  to_next_page_ = std::exchange(buffer_, buffer) + 1 == buffer ? BLCKSZ : 0;
  for (size_t offset = 0; offset < SizeOfPageHeaderData + rows_ * sizeof(ItemIdData);
       offset += kCacheLine) {
    __builtin_prefetch(page + 2 * to_next_page_ + offset);
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    tuples_[row] =
        reinterpret_cast<HeapTupleHeader>(page + ItemIdGetOffset(PageGetItemId(page, rows[row])));
  }
  begin_rows();
}

void PageReader::begin_rows() {
  unsigned flags = 0;
  size_t fewest_attributes = attributes_.size();
  for (size_t row = 0; row < rows_; ++row) {
    const HeapTupleHeaderData* tuple = tuples_[row];
    cursors_[row] = reinterpret_cast<const char*>(tuple) + tuple->t_hoff;
    __builtin_prefetch(reinterpret_cast<const char*>(&tuple->t_infomask2) + to_next_page_);
    flags |= tuple->t_infomask;
    fewest_attributes = std::min<size_t>(fewest_attributes, HeapTupleHeaderGetNatts(tuple));
  }
  has_absent_values_ = (flags & HEAP_HASNULL) != 0 || fewest_attributes < attributes_.size();
  attributes_read_ = 0;
}

// fetch(cursor) gives the value at a cursor, and moves the cursor past it.
template <bool kMayBeAbsent, class Fetch>
void PageReader::read_values(size_t index, Fetch fetch) {
  const Attribute attribute = attributes_[index];
  Column& column = attribute.column != nullptr ? *attribute.column : *discarded_;
  const size_t rows = rows_;
  const size_t to_next_page = to_next_page_;
  std::fill_n(column.nulls.begin(), rows, false);
  for (size_t row = 0; row < rows; ++row) {
    const HeapTupleHeaderData* tuple = tuples_[row];
    if (kMayBeAbsent && index >= HeapTupleHeaderGetNatts(tuple)) {
      column.set(row, attribute.missing);
    } else if (kMayBeAbsent && (tuple->t_infomask & HEAP_HASNULL) != 0 &&
               att_isnull(index, tuple->t_bits)) {
      column.set(row, {0, true});
    } else {
      column.values[row] = fetch(cursors_[row]);
      __builtin_prefetch(cursors_[row] + to_next_page - 1);
    }
  }
}

template <bool kMayBeAbsent>
void PageReader::read_attribute(size_t index) {
  const int16 length = attributes_[index].length;
  const uintptr_t alignment = attributes_[index].alignment;
  const auto read_as = [&]<class Value>(Value) {
    read_values<kMayBeAbsent>(index, [alignment](const char*& cursor) {
      cursor = aligned(cursor, alignment) + sizeof(Value);
      return static_cast<Datum>(
          load_as<Value>(reinterpret_cast<const uint8_t*>(cursor - sizeof(Value))));
    });
  };
  if (!attributes_[index].by_value) {
    read_values<kMayBeAbsent>(index, [length, alignment](const char*& cursor) {
      // A varlena with a one-byte header is not aligned, and that byte is never the zero of
      // padding.
      const char* start =
          length == -1 && VARATT_NOT_PAD_BYTE(cursor) ? cursor : aligned(cursor, alignment);
      cursor = att_addlength_pointer(start, length, start);
      return PointerGetDatum(start);
    });
    return;
  }
  switch (length) {
    case sizeof(int64):
      return read_as(int64{0});
    case sizeof(int32):
      return read_as(int32{0});
    case sizeof(int16):
      return read_as(int16{0});
    default:
      return read_as('\0');
  }
}

void PageReader::read_through(AttrNumber number) {
  for (; attributes_read_ < static_cast<size_t>(number); ++attributes_read_) {
    if (has_absent_values_) {
      read_attribute<true>(attributes_read_);
    } else {
      read_attribute<false>(attributes_read_);
    }
  }
}

void PageReader::keep(std::span<const uint16_t> kept) {
  if (kept.size() == rows_) {
    return;
  }
  rows_ = kept.size();
  for (size_t row = 0; row < rows_; ++row) {
    tuples_[row] = tuples_[kept[row]];
    cursors_[row] = cursors_[kept[row]];
    move_row(kept[row], row);
  }
}

void PageReader::move_row(size_t from, size_t to) {
  for (Column* column : columns_) {
    column->set(to, (*column)[from]);
  }
}

}  // namespace sketch::pg
