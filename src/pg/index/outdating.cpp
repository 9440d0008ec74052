#include "pg/index/outdating.h"

#include "pg/index/zone_view.h"

extern "C" {
#include <access/htup_details.h>
#include <access/xact.h>
}

namespace sketch::pg {
namespace {

// ON CONFLICT may take its row back at once, and VACUUM may then remove it.
bool is_speculative(MayRaise, Relation table, ItemPointer row) {
  const Buffer buffer = ReadBuffer(table, ItemPointerGetBlockNumber(row));
  LockBuffer(buffer, BUFFER_LOCK_SHARE);
  Page page = BufferGetPage(buffer);
  const auto* header = reinterpret_cast<HeapTupleHeader>(
      page + ItemIdGetOffset(PageGetItemId(page, ItemPointerGetOffsetNumber(row))));
  const bool is_speculative = HeapTupleHeaderIsSpeculative(header);
  UnlockReleaseBuffer(buffer);
  return is_speculative;
}

}  // namespace

void drop_summary_for_new_row(MayRaise raise, Relation table, Relation index, ItemPointer row) {
  const Directory directory(index);
  const Directory::LastInsert insert{GetCurrentFullTransactionIdIfAny(),
                                     ItemPointerGetBlockNumber(row)};
  // Our earlier row keeps its page from being all-visible, so no summary can have taken it in.
  if (const auto last = directory.last_insert(raise);
      last.page == insert.page && FullTransactionIdEquals(last.transaction, insert.transaction)) {
    return;
  }
  const uint64 pages_per_range = directory.options(raise).pages_per_range;
  const uint32 number = insert.page / pages_per_range / Place::kRanges;
  const Place range{0, static_cast<unsigned>(insert.page / pages_per_range % Place::kRanges)};
  const auto drop = [&](Zone& zone) {
    const bool has_page = insert.page % pages_per_range < zone[range].end;
    if (has_page) {
      zone.drop(range);
    }
    return has_page;
  };
  // Nearly every row finds nothing to drop, which a shared lock is enough to see.
  Zone zone;
  directory.read(raise, number, zone);
  if (drop(zone)) {
    directory.change(raise, number, drop);
  }
  if (!is_speculative(raise, table, row)) {
    directory.last_insert(raise) = insert;
  }
}

void drop_changed_summaries(Relation table, Relation index) {
  ZoneView view(call_arena(), table, index);
  const auto drop = [&](Zone& zone) {
    bool has_changed = false;
    for (unsigned range = 0; range < Place::kRanges; ++range) {
      if (!view.is_unchanged({0, range})) {
        zone.drop({0, range});
        has_changed = true;
      }
    }
    return has_changed;
  };
  for (uint32 number = 0; number < view.zones(); ++number) {
    view.read(number);
    if (Zone zone = view.zone(); drop(zone)) {
      server([&](MayRaise raise) { view.directory().change(raise, number, drop); });
    }
  }
}

}  // namespace sketch::pg
