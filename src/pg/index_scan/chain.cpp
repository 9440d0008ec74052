#include "pg/index_scan/chain.h"

#include "pg/scan/time_zone.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <executor/executor.h>
#include <miscadmin.h>
#include <parser/scansup.h>
#include <utils/builtins.h>
#include <utils/datetime.h>
#include <utils/datum.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/rangetypes.h>
}

namespace sketch::pg {
namespace {

constexpr int64 kEpoch = -1;

// The microseconds within which a field of extract() changes at most once, or else kEpoch.
int64 steadiness_of_field(MayRaise, Datum unit) {
  const std::string_view name = text_of(payload_of(DatumGetTextPP(unit)));
  char* lower = downcase_truncate_identifier(name.data(), static_cast<int>(name.size()), false);
  int field = 0;
  int kind = DecodeUnits(0, lower, &field);
  kind = kind == UNKNOWN_FIELD ? DecodeSpecial(0, lower, &field) : kind;
  if (kind != UNITS) {
    return kind == RESERV && field == DTK_EPOCH ? kEpoch : 0;
  }
  switch (field) {
    case DTK_MICROSEC:
    case DTK_MILLISEC:
    case DTK_SECOND:
    case DTK_JULIAN:
      return 0;
    case DTK_MINUTE:
      return USECS_PER_MINUTE;
    case DTK_HOUR:
      return USECS_PER_HOUR;
    default:
      return USECS_PER_DAY;
  }
}

// The same for a format of to_char(). Literal text that looks like a pattern only makes it less.
int64 steadiness_of_format(MayRaise, Datum format) {
  char* upper = TextDatumGetCString(format);
  std::transform(upper, upper + strlen(upper), upper, pg_ascii_toupper);
  const auto has = [&](std::initializer_list<const char*> patterns) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const char* each) { return strstr(upper, each) != nullptr; });
  };
  if (has({"SS", "MS", "US", "FF"})) {
    return 0;
  }
  if (has({"MI"})) {
    return USECS_PER_MINUTE;
  }
  return has({"HH", "AM", "PM", "A.M", "P.M"}) ? USECS_PER_HOUR : USECS_PER_DAY;
}

// Like the server, this takes no time zone to change its offset twice within a day.
template <class Shift>
bool keeps_one_offset(TimeSpan span, Shift shift) {
  constexpr int64 kLongestSpan = 32 * USECS_PER_DAY;
  if (span.latest - span.earliest > kLongestSpan) {
    return false;
  }
  const auto offset_at = [&](int64 time) { return shift(Int64GetDatum(time)) - time; };
  const Datum offset = offset_at(span.latest);
  for (int64 time = span.earliest; time < span.latest; time += USECS_PER_DAY) {
    if (offset_at(time) != offset) {
      return false;
    }
  }
  return true;
}

// True if the span lies wholly before or after the range.
bool misses_range(MayRaise, TimeSpan span, Datum value) {
  const RangeType* range = DatumGetRangeTypeP(value);
  RangeBound lower;
  RangeBound upper;
  bool is_empty = false;
  range_deserialize(lookup_type_cache(RangeTypeGetOid(range), TYPECACHE_RANGE_INFO), range, &lower,
                    &upper, &is_empty);
  return is_empty || (!lower.infinite && span.latest < static_cast<int64>(lower.val)) ||
         (!upper.infinite &&
          span.earliest > static_cast<int64>(upper.val) - (upper.inclusive ? 0 : 1));
}

}  // namespace

struct Chain::Step {
  using Rule = Link::Rule;
  using Ends = std::array<Datum, 2>;

  Step(MayRaise raise, const Link& link, PlanState* node)
      : link(link), input_type(exprType(as(link.input()))) {
    const int count = list_length(link.arguments);
    fmgr_info(link.function, &function);
    result = ValueType::of(raise, get_func_rettype(link.function));
    call = static_cast<FunctionCallInfo>(palloc0(SizeForFunctionCallInfo(count)));
    InitFunctionCallInfoData(*call, &function, count, DEFAULT_COLLATION_OID, nullptr, nullptr);
    for (int i = 0; i < count; ++i) {
      auto* argument = as<Expr>(list_nth(link.arguments, i));
      const bool varies = i != link.input_argument && !IsA(argument, Const);
      varying =
          lappend(varying, varies && node != nullptr ? ExecInitExpr(argument, node) : nullptr);
      is_constant = is_constant && !varies;
      if (IsA(argument, Const)) {
        call->args[i] = {as<Const>(argument)->constvalue, as<Const>(argument)->constisnull};
      }
      converts_to_utc =
          converts_to_utc || (link.rule == Rule::kComparison && input_type == TIMESTAMPOID &&
                              exprType(as(argument)) == TIMESTAMPTZOID);
    }
  }

  // It returns false if the result is then NULL for any time.
  bool fill_arguments(MayRaise, ExprContext* context) const {
    bool has_null = false;
    for (int i = 0; i < call->nargs; ++i) {
      if (auto* state = as<ExprState>(list_nth(varying, i))) {
        call->args[i].value = ExecEvalExpr(state, context, &call->args[i].isnull);
      }
      has_null = has_null || (i < 3 && call->args[i].isnull);
    }
    return !has_null;
  }

  Datum apply(Datum input) const {
    call->args[link.input_argument].value = input;
    return FunctionCallInvoke(call);
  }

  bool has_plain_clock(MayRaise raise, TimeSpan span) const {
    return !link.uses_session_zone || has_one_offset(raise, span.earliest, span.latest);
  }

  // The server converts to UTC after the months and again after the days, so a change of the clocks
  // in between could move only the middle of a span.
  bool adds_months_and_days() const {
    if (link.function != F_TIMESTAMPTZ_PL_INTERVAL && link.function != F_TIMESTAMPTZ_MI_INTERVAL) {
      return false;
    }
    const Interval& added = *DatumGetIntervalP(call->args[1].value);
    return added.month != 0 && added.day != 0;
  }

  // True if equal results at the ends prove that there is no other in between.
  bool can_be_judged(MayRaise raise, TimeSpan span) const {
    if (has_a_date(input_type) && is_far(input_type, span.earliest, span.latest) &&
        (!link.is_edge() || converts_to_utc)) {
      return false;
    }
    switch (link.rule) {
      case Rule::kOrdered:
        return has_plain_clock(raise, span);
      case Rule::kShift:
        return has_plain_clock(raise, span) && !adds_months_and_days() &&
               keeps_one_offset(span, [&](Datum time) { return apply(time); });
      case Rule::kTruncationInZone:
        // A period that starts at a local time which was skipped may seem to start after its rows.
        return DatumGetInt64(apply(span.earliest)) <= span.earliest &&
               keeps_one_offset(span, [&](Datum time) {
                 return DirectFunctionCall2(timestamptz_zone, call->args[2].value, time);
               });
      case Rule::kField:
      case Rule::kFormat: {
        const int64 steady = steadiness(raise);
        return steady == kEpoch ||
               (input_type != INTERVALOID && span.latest - span.earliest < steady &&
                has_plain_clock(raise, span));
      }
      case Rule::kComparison:
        return !converts_to_utc || keeps_one_offset(span, [](Datum time) {
          return DirectFunctionCall1(timestamp_timestamptz, time);
        });
      case Rule::kContainment:
        return DatumGetBool(apply(span.earliest)) ||
               misses_range(raise, span, call->args[1 - link.input_argument].value);
    }
    return false;
  }

  int64 steadiness(MayRaise raise) const {
    return link.rule == Rule::kField ? steadiness_of_field(raise, call->args[0].value)
                                     : steadiness_of_format(raise, call->args[1].value);
  }

  // True if the results of the times in between lie between those of the ends.
  bool keeps_order(MayRaise raise) const {
    return !link.is_edge() && link.rule != Rule::kFormat &&
           (link.rule != Rule::kField || steadiness(raise) == kEpoch);
  }

  Link link;
  Oid input_type;
  ValueType result{};
  FmgrInfo function{};
  FunctionCallInfo call = nullptr;
  // For each argument this has its state, or null for the input and for a constant.
  List* varying = NIL;
  bool is_constant = true;
  // A local time is compared with a timestamptz, and the conversion can put times out of order.
  bool converts_to_utc = false;
};

Chain* Chain::of(MayRaise raise, Expr* expression, size_t time_keys, PlanState* node) {
  check_stack_depth();
  expression = without_relabeling(expression);
  if (IsA(expression, Var)) {
    auto* chain = static_cast<Chain*>(palloc0(sizeof(Chain)));
    chain->time_key_ = as<Var>(expression)->varattno - 1;
    return chain;
  }
  const std::optional<Link> link = Link::of(raise, as(expression), time_keys);
  Chain* chain = link ? of(raise, link->input(), time_keys, node) : nullptr;
  if (chain != nullptr) {
    chain->steps_ = lappend(chain->steps_, new (palloc(sizeof(Step))) Step(raise, *link, node));
  }
  return chain;
}

Chain::Outcome Chain::over(MayRaise raise, TimeSpan span, ExprContext* context) const {
  if (span.is_one_value()) {
    return Outcome::kOneValue;
  }
  Step::Ends ends{Int64GetDatum(span.earliest), Int64GetDatum(span.latest)};
  for (const Step* step : Each<Step>(steps_)) {
    if (context == nullptr && step->link.is_edge()) {
      return Outcome::kUpToAnEdge;
    }
    if (context == nullptr && !step->is_constant) {
      // Most time zones differ by whole hours.
      if (step->link.rule == Link::Rule::kShift) {
        continue;
      }
      return Outcome::kUnknown;
    }
    if (!step->fill_arguments(raise, context)) {
      return Outcome::kOneValue;
    }
    // Only a link that takes a date or a time looks at this span.
    const auto first = static_cast<int64>(ends[0]);
    const auto second = static_cast<int64>(ends[1]);
    if (!step->can_be_judged(raise, {std::min(first, second), std::max(first, second)})) {
      return Outcome::kMayDiffer;
    }
    step->call->isnull = false;
    ends = {step->apply(ends[0]), step->apply(ends[1])};
    if (step->call->isnull) {
      return Outcome::kMayDiffer;
    }
    if (datumIsEqual(ends[0], ends[1], step->result.by_value, step->result.length)) {
      return Outcome::kOneValue;
    }
    if (!step->keeps_order(raise)) {
      break;
    }
  }
  return Outcome::kMayDiffer;
}

}  // namespace sketch::pg
