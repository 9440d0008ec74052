#include "pg/index_scan/entry_chooser.h"

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
#include <utils/memutils.h>
}

namespace sketch::pg {
namespace {

ExprContext* context_for_entries(MayRaise, const IndexDefinition& definition, EState* executor) {
  List* columns = NIL;
  for (const auto* keys : {&definition.times, &definition.keys}) {
    for (const IndexColumn& key : *keys) {
      columns = lappend(columns, key.value);
    }
  }
  ExprContext* context = CreateExprContext(executor);
  context->ecxt_scantuple = ExecStoreAllNullTuple(
      ExecInitExtraTupleSlot(executor, ExecTypeFromExprList(columns), &TTSOpsVirtual));
  return context;
}

}  // namespace

EntryChooser::EntryChooser(Arena* arena, const IndexMatch& match, PlanState& node)
    : definition_(match.definition),
      context_(server(
          [&](MayRaise raise) { return context_for_entries(raise, definition_, node.state); })),
      conditions_(arena),
      values_(arena) {
  for (Expr* condition : Each<Expr>(match.conditions)) {
    conditions_.push_back(prepare(condition, true, node));
    if (conditions_.size() == 1) {
      starts_with_time_alone_ =
          definition_.times.size() == 1 && bms_next_member(used_columns_, 0) < 0;
    }
  }
  for (Expr* key : Each<Expr>(match.keys)) {
    values_.push_back(prepare(key, true, node));
  }
  // A carried column may come from any row of its group, and the earliest time is some row's.
  for (Expr* column : Each<Expr>(match.carried)) {
    values_.push_back(prepare(column, false, node));
  }
  for (const IndexMatch::Output& output : match.outputs) {
    values_.push_back(prepare(output.filter, true, node));
  }
}

EntryChooser::Expression EntryChooser::prepare(Expr* expression, bool must_be_steady,
                                               PlanState& node) {
  return *server([&](MayRaise raise) {
    Expression prepared{
        ExecInitExpr(expression, &node),
        {raise, must_be_steady ? expression : nullptr, definition_.times.size(), &node},
        {1, true}};
    if (expression != nullptr) {
      prepared.type = ValueType::of(raise, exprType(as(expression)));
    }
    for (const Var* column : Each<Var>(pull_var_clause(as(expression), 0))) {
      used_columns_ = bms_add_member(used_columns_, column->varattno - 1);
    }
    return std::optional(prepared);
  });
}

void EntryChooser::load_keys(const Entry& entry) const {
  if (!context_->ecxt_per_tuple_memory->isReset) {
    ResetExprContext(context_);
  }
  TupleTableSlot& slot = *context_->ecxt_scantuple;
  int column = 0;
  for (const TimeSpan span : entry.times) {
    slot.tts_values[column] = Int64GetDatum(span.earliest);
    slot.tts_isnull[column++] = span.is_null();
  }
  Reader reader(entry.keys);
  for (const IndexColumn& key : definition_.keys) {
    if (bms_is_member(column, used_columns_)) {
      const NullableDatum value = read_value(reader, key.type);
      slot.tts_values[column] = value.value;
      slot.tts_isnull[column] = value.isnull;
    } else {
      skip_value(reader);
    }
    ++column;
  }
}

// Gives nothing if the value may differ among the entry's rows.
std::optional<NullableDatum> EntryChooser::evaluate(MayRaise raise, const Expression& expression,
                                                    const Entry& entry) const {
  NullableDatum result{BoolGetDatum(true), false};
  if (!expression.steadiness.holds(raise, entry.times, context_)) {
    return std::nullopt;
  }
  if (expression.state != nullptr) {
    result.value = ExecEvalExpr(expression.state, context_, &result.isnull);
  }
  return result;
}

// The conditions keep their order, so an entry that row security hides reaches nothing later.
EntryChooser::Fate EntryChooser::judge(MayRaise raise, const Entry& entry, NullableDatum* values,
                                       Arena* arena) const {
  CHECK_FOR_INTERRUPTS();
  for (const Expression& condition : conditions_) {
    const std::optional<NullableDatum> result = evaluate(raise, condition, entry);
    if (!result || result->isnull || !DatumGetBool(result->value)) {
      return result ? Fate::kDropped : Fate::kUndecided;
    }
  }
  for (const Expression& expression : values_) {
    std::optional<NullableDatum> result = evaluate(raise, expression, entry);
    if (!result) {
      return Fate::kUndecided;
    }
    if (!result->isnull && !expression.type.by_value) {
      result->value = copy_datum(raise, arena, result->value, expression.type);
    }
    *values++ = *result;
  }
  return Fate::kChosen;
}

// A slice outside the query's range of time needs no look at each of its entries.
bool EntryChooser::is_ruled_out(const StoredSummary& summary,
                                const StoredSummary::Slice& slice) const {
  if (!starts_with_time_alone_ || slice.end_entry - slice.first_entry == 1) {
    return false;
  }
  const TimeSpan span = summary.span_of(slice, 0);
  const Entry whole{0, {&span, 1}, summary.entries()[slice.first_entry].keys};
  load_keys(whole);
  const auto result =
      server([&](MayRaise raise) { return evaluate(raise, conditions_.front(), whole); });
  return result && (result->isnull || !DatumGetBool(result->value));
}

bool EntryChooser::choose_in(const StoredSummary::Slice& slice, ChosenEntries& chosen) const {
  const size_t chosen_before = chosen.entries.size();
  Fate fate = Fate::kChosen;
  for (size_t i = slice.first_entry; i < slice.end_entry && fate != Fate::kUndecided; ++i) {
    const Entry& entry = chosen.summary.entries()[i];
    const size_t first_value = chosen.entries.size() * values_.size();
    chosen.values.resize(first_value + values_.size());
    load_keys(entry);
    fate = server([&](MayRaise raise) {
      return judge(raise, entry, chosen.values.data() + first_value,
                   chosen.values.get_allocator().arena());
    });
    if (fate == Fate::kChosen) {
      chosen.entries.push_back(i);
    }
  }
  if (fate == Fate::kUndecided) {
    chosen.entries.resize(chosen_before);
  }
  return fate != Fate::kUndecided;
}

void EntryChooser::choose(ChosenEntries& chosen, size_t most_undecided) {
  const CallArena for_each_entry(arena_of(context_->ecxt_per_tuple_memory));
  for (const StoredSummary::Slice& slice : chosen.summary.slices()) {
    if (chosen.undecided.size() <= most_undecided && !is_ruled_out(chosen.summary, slice) &&
        !choose_in(slice, chosen)) {
      chosen.undecided.push_back(&slice);
    }
  }
}

}  // namespace sketch::pg
