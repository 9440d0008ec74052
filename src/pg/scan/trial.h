// Tells at run time whether the batched scan pays for a query that has grouping keys.
//
// Each partial group is written by the scan and read again by the Finalize step, which costs as
// much as the scan saves on several rows. If too many appear, the trial fails: every scan of the
// query stops, and the node in choice.h runs the ordinary plan instead.
#pragma once

#include "pg/bridge/nodes.h"

extern "C" {
#include <nodes/execnodes.h>
#include <port/atomics.h>
}

namespace sketch::pg {

// Passing a state on costs about as much as the scan saves on this many rows.
constexpr double kFewestRowsInAGroup = 16;

// The nodes of one query share a trial in each process. They find it through one of the executor's
// parameters, as the scans of a WITH query find their rows.
class Trial {
 public:
  // The node that can run the ordinary plan calls this before its scans begin.
  static Trial& begin(EState& executor, int parameter);
  // A parallel worker may have only the scans, so the first of them makes the trial.
  static Trial& join(EState& executor, int parameter);

  // Each parallel scan lends a flag in shared memory, for as long as that memory lasts.
  void share_through(pg_atomic_uint32* flag);
  void stop_sharing(pg_atomic_uint32* flag);

  // Takes note of a scan's progress. `expected_rows` is the planner's estimate for this process.
  void count(size_t rows, size_t groups, double expected_rows);
  void forget_counts() { now_ = last_measured_ = {}; }

  // This is quick, but it may miss a failure in another process.
  bool should_stop() const;
  // This is certain once the scans have ended. A trial that has failed stays so.
  bool has_failed() const;

 private:
  struct Counts {
    double rows;
    double groups;
  };

  static Trial& make(EState& executor, int parameter, bool has_ordinary_plan);
  bool should_fail(double expected_rows);

  MemoryContext memory_;
  bool has_ordinary_plan_;
  bool has_failed_;
  List* flags_;
  Counts now_;
  Counts last_measured_;
};

}  // namespace sketch::pg
