// A copy of a stretch of a table's visibility map.
#pragma once

#include "pg/index/page_run.h"

extern "C" {
#include <utils/relcache.h>
}

namespace sketch::pg {

class VisiblePages {
 public:
  explicit VisiblePages(Arena* arena) : bits_(arena) {}

  // The first page must be a multiple of 4. The methods below take only pages among these.
  void read(Relation table, PageRun pages);

  // The first run within these pages that is all-visible, or that is not. It is empty if none is.
  PageRun first_run(PageRun pages, bool is_visible) const {
    const uint64 first = find(pages, is_visible);
    return {first, find({first, pages.end}, !is_visible)};
  }

  template <class Visit>
  void for_each_run(PageRun pages, bool is_visible, Visit visit) const {
    for (PageRun run = first_run(pages, is_visible); run.size() > 0;
         run = first_run({run.end, pages.end}, is_visible)) {
      visit(run);
    }
  }

  uint64 count(PageRun pages) const;
  // The pages up to the last that is all-visible.
  PageRun trimmed(PageRun pages) const;
  // A hash of which pages are not all-visible.
  uint64 holes_in(PageRun pages) const;
  // Takes note of a page that has turned out not to be all-visible.
  void hide(uint64 page);

 private:
  uint64 find(PageRun pages, bool is_visible) const;

  uint64 first_ = 0;
  // As in the map, each page has two bits, and the lower says that it is all-visible.
  Vector<uint64> bits_;
};

}  // namespace sketch::pg
