#include "pg/scan/page_probe.h"

#include "pg/planner/expressions.h"

extern "C" {
#include <executor/executor.h>
#include <utils/memutils.h>
}

namespace sketch::pg {

std::optional<PageProbe> PageProbe::of(MayRaise raise, Expr* condition, PlanState* node) {
  const std::optional<ProbeCondition> found = ProbeCondition::of(condition);
  return found ? std::optional(PageProbe(raise, *found, node)) : std::nullopt;
}

PageProbe::PageProbe(MayRaise raise, const ProbeCondition& condition, PlanState* node)
    : condition_(condition),
      sketch_(ExecInitExpr(condition.sketch(), node)),
      call_(prepare_call(raise, as<Expr>(condition.call), nullptr)) {}

void PageProbe::drop_failing_rows(MayRaise, PageReader& page, const Column& items,
                                  ExprContext* context) const {
  ResetExprContext(context);
  NullableDatum& sketch = call_->args[0];
  sketch.value = ExecEvalExpr(sketch_, context, &sketch.isnull);
  std::array<bool, kBatchRows> answers{};
  guarded([&] {
    condition_.probe->ask_all(Call(call_), items, std::span(answers).first(page.rows()));
  });
  page.keep_if([&, is_negated = condition_.is_negated](size_t row) {
    return static_cast<unsigned>(answers[row] != is_negated) &
           static_cast<unsigned>(!items.nulls[row]);
  });
}

}  // namespace sketch::pg
