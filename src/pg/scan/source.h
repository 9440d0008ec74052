// Where the batched scan gets its pages.
#pragma once

#include "pg/scan/page_reader.h"

extern "C" {
#include <commands/explain.h>
#include <executor/tuptable.h>
#if PG_VERSION_NUM >= 180000
#include <commands/explain_format.h>
#include <commands/explain_state.h>
#endif
}

namespace sketch::pg {

// A source may answer for some pages itself, and then has partial groups of its own to pass on.
// A method that takes no MayRaise is C++, and reports an error by throwing.
class PageSource {
 public:
  enum class Found { kPage, kGroups, kNothing };

  // Moves the reader to the next page, unless the source must pass on its groups first.
  virtual Found advance() = 0;
  // Fills the slot with the next of those groups. It returns false when none are due.
  virtual bool pass_on(TupleTableSlot& /*slot*/) { return false; }
  virtual void restart() = 0;
  virtual void end(MayRaise) = 0;

  // These divide the pages among the processes of a parallel plan, through shared memory.
  virtual size_t shared_size(MayRaise) = 0;
  virtual void share(MayRaise, void* shared) = 0;
  virtual void share_again(MayRaise, void* shared) = 0;
  virtual void join(MayRaise, void* shared) = 0;

  // The node's instrumentation has two counters for the source, which workers add to.
  virtual void count_aggregated(size_t /*rows*/) {}
  virtual void explain(MayRaise, ExplainState* output) const = 0;

 protected:
  ~PageSource() = default;
};

}  // namespace sketch::pg
