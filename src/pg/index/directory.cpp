#include "pg/index/directory.h"

extern "C" {
#include <miscadmin.h>
#include <utils/rel.h>
}

namespace sketch::pg {

// The server frees this as one chunk whenever the index is rebuilt, and at other times too.
struct Directory::Cache {
  static size_t size_for(uint32 pages) { return sizeof(Cache) + pages * sizeof(BlockNumber); }
  // The first page of the index, and then the pages of the zones that have been found.
  BlockNumber* chain() { return reinterpret_cast<BlockNumber*>(this + 1); }

  IndexOptions options;
  LastInsert last_insert;
  uint32 known;
  uint32 room;
};

void Directory::create(MayRaise raise, Relation index) {
  // A table that is truncated in place keeps its cache until the command ends.
  if (index->rd_amcache != nullptr) {
    pfree(std::exchange(index->rd_amcache, nullptr));
  }
  write_page(raise, index, 0, PageKind::kOptions, 0,
             object_bytes(IndexOptions::declared_for(raise, index)));
}

Directory::Cache& Directory::cache(MayRaise raise) const {
  if (index_->rd_amcache == nullptr) {
    const LockedPage page(raise, index_, 0, BUFFER_LOCK_SHARE);
    if (page.frame().kind != PageKind::kOptions) {
      refuse_damaged_page(raise, index_, 0);
    }
    const auto options = load_as<IndexOptions>(page.payload().data());
    page.release();
    index_->rd_amcache = new (MemoryContextAllocZero(index_->rd_indexcxt, Cache::size_for(1)))
        Cache{options, {InvalidFullTransactionId, 0, false}, 1, 1};
  }
  return *static_cast<Cache*>(index_->rd_amcache);
}

IndexOptions Directory::options(MayRaise raise) const { return cache(raise).options; }

Directory::LastInsert& Directory::last_insert(MayRaise raise) const {
  return cache(raise).last_insert;
}

BlockNumber Directory::page_of(MayRaise raise, uint32 zone) const {
  Cache* found = &cache(raise);
  while (found->known <= zone + 1) {
    const LockedPage last(raise, index_, found->chain()[found->known - 1], BUFFER_LOCK_SHARE);
    const BlockNumber next = last.frame().next;
    last.release();
    if (next == InvalidBlockNumber) {
      return InvalidBlockNumber;
    }
    if (found->known == found->room) {
      index_->rd_amcache = repalloc(found, Cache::size_for(2 * found->room));
      found = &cache(raise);
      found->room *= 2;
    }
    found->chain()[found->known++] = next;
  }
  return found->chain()[zone + 1];
}

void Directory::add_zone(MayRaise raise, uint32 zone, BlockNumber free_page) const {
  write_page(raise, index_, free_page, PageKind::kZone, 0, object_bytes(Zone()));
  const LockedPage last(raise, index_, zone == 0 ? 0 : page_of(raise, zone - 1),
                        BUFFER_LOCK_EXCLUSIVE);
  last.change(raise, free_page, last.payload());
  last.release();
}

LockedPage Directory::lock_zone(MayRaise raise, BlockNumber block, int mode,
                                LockedPage::Check check) const {
  const LockedPage page(raise, index_, block, mode, check);
  if (page.frame().kind != PageKind::kZone || page.payload().size() != sizeof(Zone)) {
    refuse_damaged_page(raise, index_, block);
  }
  return page;
}

void Directory::read(MayRaise raise, uint32 zone, Zone& into) const {
  CHECK_FOR_INTERRUPTS();
  if (const BlockNumber block = page_of(raise, zone); block != InvalidBlockNumber) {
    const LockedPage page = lock_zone(raise, block, BUFFER_LOCK_SHARE);
    copy_bytes(page.payload(), &into);
    page.release();
  } else {
    into = Zone();
  }
}

Slot Directory::glance(MayRaise raise, uint32 zone, Place place) const {
  Slot slot{};
  if (const BlockNumber block = page_of(raise, zone); block != InvalidBlockNumber) {
    const LockedPage page =
        lock_zone(raise, block, BUFFER_LOCK_SHARE, LockedPage::Check::kFrameOnly);
    slot = (*reinterpret_cast<const Zone*>(page.payload().data()))[place];
    page.release();
  }
  return slot;
}

}  // namespace sketch::pg
