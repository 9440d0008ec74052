#pragma once

#include "core/base/sorting.h"
#include "core/format/bytes.h"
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

// The runs must be in order. Each is the distance from the end of the one before, and a length.
inline void write_runs(Writer& writer, std::span<const PageRun> runs) {
  uint64 end = 0;
  for (const PageRun run : runs) {
    writer.varint(run.first - std::exchange(end, run.end));
    writer.varint(run.size());
  }
}

// Adds them after the runs that are there.
inline void read_runs(Bytes bytes, Vector<PageRun>& runs) {
  uint64 end = 0;
  for (Reader reader(bytes); reader.remaining() > 0;) {
    const uint64 first = end + reader.varint();
    end = first + reader.varint();
    runs.push_back({first, end});
  }
}

}  // namespace sketch::pg
