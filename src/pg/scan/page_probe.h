// Asks a filter about all the rows of a page at once. With none of the executor's work between the
// probes, the processor waits for several of their cache misses together.
#pragma once

#include "pg/planner/probe_condition.h"
#include "pg/scan/page_reader.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace sketch::pg {

class PageProbe {
 public:
  // Gives nothing for any other condition.
  static std::optional<PageProbe> of(MayRaise raise, Expr* condition, PlanState* node);

  // The items are a column of the page. The context is reset.
  void drop_failing_rows(MayRaise, PageReader& page, const Column& items,
                         ExprContext* context) const;

 private:
  PageProbe(MayRaise raise, const ProbeCondition& condition, PlanState* node);

  ProbeCondition condition_;
  ExprState* sketch_;
  FunctionCallInfo call_;
};

}  // namespace sketch::pg
