#include "pg/scan/truncation.h"

#include <algorithm>

#include "pg/planner/built_in.h"
#include "pg/scan/time_zone.h"

extern "C" {
#include <executor/executor.h>
#include <utils/fmgroids.h>
#include <utils/timestamp.h>
}

namespace sketch::pg {
namespace {

struct Truncating {
  Oid function;
  int time_argument;
  bool uses_time_zone;
};

constexpr std::array<Truncating, 6> kTruncating = {{
    {F_DATE_TIMESTAMP, 0, false},
    {F_DATE_TIMESTAMPTZ, 0, true},
    {F_DATE_TRUNC_TEXT_TIMESTAMP, 1, false},
    {F_DATE_TRUNC_TEXT_TIMESTAMPTZ, 1, true},
    {F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP, 1, false},
    {F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, 1, false},
}};

}  // namespace

std::optional<Truncation> Truncation::within(MayRaise, Expr* expression, PlanState* node) {
  if (list_length(pull_var_clause(as(expression), 0)) != 1 || may_have_effects(expression)) {
    return std::nullopt;
  }
  std::optional<Truncation> found;
  // A call inside CASE or COALESCE might never have run, so only plain calls are looked into.
  for (const Node* part = as(expression); !found && part != nullptr && IsA(part, FuncExpr);) {
    const auto* call = as<FuncExpr>(part);
    const auto* known = std::find_if(kTruncating.begin(), kTruncating.end(),
                                     [&](auto each) { return each.function == call->funcid; });
    const auto* time =
        known != kTruncating.end() ? as<Var>(list_nth(call->args, known->time_argument)) : nullptr;
    if (time != nullptr && IsA(time, Var)) {
      found = {ExecInitExpr(as<Expr>(call), node), time->varattno, known->uses_time_zone};
    }
    part = nullptr;
    for (Node* argument : Each<Node>(call->args)) {
      part = contain_var_clause(argument) ? argument : part;
    }
  }
  return found;
}

bool Truncation::is_same_for_all(MayRaise raise, const Column& times, size_t rows,
                                 ExprContext* context) const {
  Timestamp earliest = PG_INT64_MAX;
  Timestamp latest = PG_INT64_MIN;
  bool has_null = false;
  for (size_t row = 0; row < rows; ++row) {
    earliest = std::min(earliest, DatumGetTimestamp(times.values[row]));
    latest = std::max(latest, DatumGetTimestamp(times.values[row]));
    has_null |= times.nulls[row];
  }
  if (has_null || is_far(TIMESTAMPOID, earliest, latest) ||
      (uses_time_zone && !has_one_offset(raise, earliest, latest))) {
    return false;
  }
  const auto truncated = [&](Timestamp time) {
    context->ecxt_scantuple->tts_values[column - 1] = TimestampGetDatum(time);
    context->ecxt_scantuple->tts_isnull[column - 1] = false;
    bool is_null = false;
    const Datum result = ExecEvalExpr(call, context, &is_null);
    return is_null ? 0 : result;
  };
  return truncated(earliest) == truncated(latest);
}

}  // namespace sketch::pg
