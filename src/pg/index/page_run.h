#pragma once

#include "core/base/sorting.h"
#include "pg/bridge/server.h"

namespace sketch::pg {

// Neighbouring pages. The numbers are wide because a zone may end past the last possible block.
struct PageRun {
  uint64 size() const { return end - first; }

  uint64 first;
  uint64 end;
};

// Adds a run that starts no earlier than the last, and joins the two if they touch.
inline void append_run(Vector<PageRun>& runs, PageRun run) {
  if (!runs.empty() && run.first <= runs.back().end) {
    runs.back().end = std::max(runs.back().end, run.end);
  } else if (run.size() > 0) {
    runs.push_back(run);
  }
}

inline uint64 count_pages(const Vector<PageRun>& runs) {
  return std::accumulate(runs.begin(), runs.end(), uint64{0},
                         [](uint64 sum, PageRun run) { return sum + run.size(); });
}

// Puts the runs in order, and joins those that touch.
inline void join_runs(Vector<PageRun>& runs) {
  sort(runs, [](PageRun a, PageRun b) { return a.first < b.first; });
  Vector<PageRun> joined(runs.get_allocator());
  for (const PageRun run : runs) {
    append_run(joined, run);
  }
  runs.swap(joined);
}

}  // namespace sketch::pg
