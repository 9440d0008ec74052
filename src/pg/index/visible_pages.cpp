#include "pg/index/visible_pages.h"

#include <array>
#include <bit>

#include "core/format/bytes.h"
#include "core/items/hash.h"

extern "C" {
#include <access/visibilitymap.h>
#include <storage/bufmgr.h>
}

namespace sketch::pg {
namespace {

static_assert(BITS_PER_HEAPBLOCK == 2 && VISIBILITYMAP_ALL_VISIBLE == 1);

constexpr uint64 kPagesInAByte = 4;
constexpr uint64 kPagesInAWord = 32;
constexpr uint64 kPagesInAMapPage = kPagesInAByte * (BLCKSZ - MAXALIGN(SizeOfPageHeaderData));
constexpr uint64 kVisibleBits = 0x5555555555555555;

}  // namespace

// Asking for each page in turn would take longer than merging the summaries. Like the server, this
// reads the map under a pin alone.
void VisiblePages::read(Relation table, PageRun pages) {
  first_ = pages.first;
  bits_.assign(pages.size() / kPagesInAWord + 1, 0);
  server([&] {
    Buffer buffer = InvalidBuffer;
    for (uint64 page = pages.first, count = 0; page < pages.end; page += count) {
      count = std::min(pages.end - page, kPagesInAMapPage - page % kPagesInAMapPage);
      visibilitymap_get_status(table, page, &buffer);
      if (BufferIsValid(buffer)) {
        memcpy(reinterpret_cast<char*>(bits_.data()) + (page - first_) / kPagesInAByte,
               PageGetContents(BufferGetPage(buffer)) + page % kPagesInAMapPage / kPagesInAByte,
               (count + kPagesInAByte - 1) / kPagesInAByte);
      }
    }
    if (BufferIsValid(buffer)) {
      ReleaseBuffer(buffer);
    }
  });
}

uint64 VisiblePages::find(PageRun pages, bool is_visible) const {
  for (uint64 page = pages.first; page < pages.end;) {
    const uint64 word = bits_[(page - first_) / kPagesInAWord];
    const uint64 skipped = (page - first_) % kPagesInAWord;
    if (const uint64 found = ((is_visible ? word : ~word) & kVisibleBits) >> 2 * skipped) {
      return std::min<uint64>(page + std::countr_zero(found) / 2, pages.end);
    }
    page += kPagesInAWord - skipped;
  }
  return pages.end;
}

uint64 VisiblePages::count(PageRun pages) const {
  uint64 count = 0;
  for_each_run(pages, true, [&](PageRun run) { count += run.size(); });
  return count;
}

PageRun VisiblePages::trimmed(PageRun pages) const {
  uint64 end = pages.first;
  for_each_run(pages, true, [&](PageRun run) { end = run.end; });
  return {pages.first, end};
}

uint64 VisiblePages::holes_in(PageRun pages) const {
  uint64 hash = 0;
  for_each_run(pages, false, [&](PageRun hole) {
    hash = hash_bytes(object_bytes(std::array{hash, hole.first, hole.end}));
  });
  return hash;
}

void VisiblePages::hide(uint64 page) {
  bits_[(page - first_) / kPagesInAWord] &= ~(uint64{1} << (page - first_) % kPagesInAWord * 2);
}

}  // namespace sketch::pg
