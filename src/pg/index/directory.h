// Finds, reads and changes the pages of the zones. They form a chain, and are never freed.
#pragma once

#include "pg/index/options.h"
#include "pg/index/zone.h"

extern "C" {
#include <access/transam.h>
}

namespace sketch::pg {

class Directory {
 public:
  // The page of the table into which this process last inserted a row.
  struct LastInsert {
    FullTransactionId transaction;
    BlockNumber page;
    // True once a row that is sure to stay has gone into it.
    bool holds_our_row;
  };

  // Writes the first page of a new index.
  static void create(MayRaise, Relation index);

  explicit Directory(Relation index) : index_(index) {}

  Relation index() const { return index_; }
  IndexOptions options(MayRaise) const;
  // The reference lasts only until the next call into the server.
  LastInsert& last_insert(MayRaise) const;

  // It is InvalidBlockNumber for a zone that has not been added.
  BlockNumber page_of(MayRaise, uint32 zone) const;
  // Adds the zone after the last, on a free page.
  void add_zone(MayRaise, uint32 zone, BlockNumber free_page) const;

  // A zone that has not been added reads as one without summaries.
  void read(MayRaise, uint32 zone, Zone& into) const;

  // Reads one slot for a writer. It skips the checksum, since no query would use a damaged page.
  Slot glance(MayRaise, uint32 zone, Place place) const;

  // Calls edit(zone) under the page's lock, and keeps the changes if it returns true.
  template <class Edit>
  bool change(MayRaise raise, uint32 zone, Edit edit) const {
    Zone changed;
    const LockedPage page = lock_zone(raise, page_of(raise, zone), BUFFER_LOCK_EXCLUSIVE);
    copy_bytes(page.payload(), &changed);
    const bool has_changed = edit(changed);
    if (has_changed) {
      page.change(raise, page.frame().next, object_bytes(changed));
    }
    page.release();
    return has_changed;
  }

 private:
  struct Cache;

  Cache& cache(MayRaise) const;
  LockedPage lock_zone(MayRaise, BlockNumber block, int mode,
                       LockedPage::Check check = LockedPage::Check::kAll) const;

  Relation index_;
};

}  // namespace sketch::pg
