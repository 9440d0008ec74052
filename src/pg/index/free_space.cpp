#include "pg/index/free_space.h"

namespace sketch::pg {

FreeSpace::FreeSpace(Arena* arena, const Directory& directory) : gaps_(arena) {
  Vector<PageRun> used(1, {0, 1}, arena);
  Zone zone;
  for (uint32 number = 0;; ++number) {
    const BlockNumber page = server([&](MayRaise raise) {
      directory.read(raise, number, zone);
      return directory.page_of(raise, number);
    });
    if (page == InvalidBlockNumber) {
      break;
    }
    used.push_back({page, page + 1});
    for (const Slot& slot : zone.slots) {
      used.push_back({slot.first_page, slot.first_page + slot.pages()});
    }
  }
  join_runs(used);
  for (const PageRun run : used) {
    append_run(gaps_, {std::exchange(end_, run.end), run.first});
  }
}

// The tightest gap is taken, so that the large ones are left for large summaries.
BlockNumber FreeSpace::take(uint64 pages) {
  PageRun* best = nullptr;
  for (PageRun& gap : gaps_) {
    best = gap.size() >= pages && (best == nullptr || gap.size() < best->size()) ? &gap : best;
  }
  if (best == nullptr) {
    return std::exchange(end_, end_ + pages);
  }
  const uint64 first = std::exchange(best->first, best->first + pages);
  if (best->size() == 0) {
    *best = gaps_.back();
    gaps_.pop_back();
  }
  return first;
}

}  // namespace sketch::pg
