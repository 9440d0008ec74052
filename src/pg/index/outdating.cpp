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
  const FullTransactionId transaction = GetCurrentFullTransactionIdIfAny();
  const BlockNumber page = ItemPointerGetBlockNumber(row);
  const Directory::LastInsert last = directory.last_insert(raise);
  const bool is_same_page =
      last.page == page && FullTransactionIdEquals(last.transaction, transaction);
  // Our earlier row keeps its page from being all-visible, so no summary can have taken it in.
  if (is_same_page && last.holds_our_row) {
    return;
  }
  const uint64 pages_per_range = directory.options(raise).pages_per_range;
  const uint32 number = page / pages_per_range / Place::kRanges;
  const Place range{0, static_cast<unsigned>(page / pages_per_range % Place::kRanges)};
  // Nearly every row finds nothing to drop, which a shared lock is enough to see.
  if (page % pages_per_range < directory.glance(raise, number, range).end) {
    directory.change(raise, number, [&](Zone& zone) {
      zone.drop(range);
      return true;
    });
  }
  // A transaction's only row on a page is not worth the look at its header.
  const bool holds_our_row = is_same_page && !is_speculative(raise, table, row);
  directory.last_insert(raise) = {transaction, page, holds_our_row};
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
