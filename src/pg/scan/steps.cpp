#include "pg/scan/steps.h"

#include <algorithm>

#include "pg/planner/built_in.h"

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
#include <utils/memutils.h>
}

namespace sketch::pg {

Steps::Steps(Arena* arena, PageReader& page, PlanState& node, List* conditions)
    : page_(page),
      node_(node),
      context_(server([&] {
        ExprContext* context = CreateExprContext(node.state);
        context->ecxt_scantuple = ExecStoreAllNullTuple(
            ExecInitExtraTupleSlot(node.state, page.descriptor(), &TTSOpsVirtual));
        return context;
      })),
      page_values_(create_child_arena(arena)),
      batch_values_(create_child_arena(arena)),
      steps_(arena),
      constants_(arena),
      widenings_(arena),
      pending_(arena) {
  for (Expr* condition : Each<Expr>(conditions)) {
    Step& step = steps_.emplace_back(prepare(condition));
    server([&](MayRaise raise) {
      step.comparison = Comparison::of(raise, condition, &node_);
      step.probe = PageProbe::of(raise, condition, &node_);
    });
  }
}

// Every step is compiled whole, even one with a loop of its own, because that is when the server
// checks the user's right to call its functions.
Steps::Step Steps::prepare(Expr* expression) {
  Step step;
  const List* columns = server([&](MayRaise raise) {
    step.state = ExecInitExpr(expression, &node_);
    step.type = ValueType::of(raise, exprType(as(expression)));
    has_effects_ = has_effects_ || may_have_effects(expression);
    return list_concat_unique(NIL, pull_var_clause(as(expression), 0));
  });
  auto& inputs = *create<Vector<Input>>(arena(), arena());
  for (const Var* column : Each<Var>(columns)) {
    inputs.push_back({column->varattno, &page_.column(column->varattno)});
  }
  step.inputs = inputs;
  return step;
}

bool Steps::is_constant(const Expr* expression) {
  return IsA(expression, Const) ||
         (IsA(expression, Param) && as<Param>(expression)->paramkind == PARAM_EXTERN);
}

const Column& Steps::column_of(Expr* expression, const Column* only_if) {
  expression = without_relabeling(expression);
  if (IsA(expression, Var)) {
    return page_.column(as<Var>(expression)->varattno);
  }
  const std::optional<Widening> widening = Widening::of(expression);
  Vector<Step>& steps = widening ? widenings_ : is_constant(expression) ? constants_ : steps_;
  Step& step = steps.emplace_back(prepare(expression));
  step.widening = widening;
  step.result = create<Column>(arena());
  step.only_if = only_if;
  if (only_if == nullptr) {
    server(
        [&](MayRaise raise) { step.truncation = Truncation::within(raise, expression, &node_); });
  }
  return *step.result;
}

void Steps::restart() {
  next_row_ = page_.rows();
  for (Step& step : steps_) {
    if (step.comparison) {
      step.comparison->forget_bound();
    }
  }
}

void Steps::begin_page() {
  const size_t visible = page_.rows();
  pending_.clear();
  pending_.reserve(steps_.size());
  server_in(arena_of(context_->ecxt_per_tuple_memory), [&](MayRaise raise) {
    for (; !constants_.empty(); constants_.pop_back()) {
      constants_.back().result->fill(kBatchRows, kept_value(raise, constants_.back(), 0, arena()));
    }
    MemoryContextReset(context_of(page_values_));
    for (Step& step : steps_) {
      // No step may overtake a condition. Those come first in the list.
      const bool must_wait = !pending_.empty() && pending_.front()->is_condition();
      if (page_.rows() > 0 && (must_wait || !take_whole_page(raise, step))) {
        pending_.push_back(&step);
      }
    }
    return true;
  });
  page_.read_the_rest();
  InstrCountFiltered1(&node_, visible - page_.rows());
  next_row_ = 0;
}

bool Steps::take_whole_page(MayRaise raise, Step& step) {
  if (has_effects_ && !step.comparison) {
    return false;
  }
  for (const Input& input : step.inputs) {
    page_.read_through(input.number);
  }
  if (!step.is_condition()) {
    return step.truncation && fill_if_all_alike(raise, step);
  }
  drop_failing_rows(raise, step);
  return true;
}

void Steps::drop_failing_rows(MayRaise raise, Step& step) {
  if (step.probe) {
    return step.probe->drop_failing_rows(raise, page_, *step.inputs.front().column, context_);
  }
  const auto ask_the_server = [&](size_t row) { return holds(raise, step, row); };
  if (!step.comparison) {
    return page_.keep_if(ask_the_server);
  }
  const Column& column = *step.inputs.front().column;
  const Comparison::Ranges ranges = step.comparison->ranges(raise, context_);
  page_.keep_if([&column, possible = ranges.possible](size_t row) {
    return static_cast<unsigned>(possible.has(column.values[row])) &
           static_cast<unsigned>(!column.nulls[row]);
  });
  if (ranges.doubtful.has_any(std::span(column.values).first(page_.rows()))) {
    page_.keep_if([&](size_t row) {
      return !ranges.doubtful.has(column.values[row]) || ask_the_server(row);
    });
  }
}

bool Steps::fill_if_all_alike(MayRaise raise, const Step& step) {
  if (!step.truncation->is_same_for_all(raise, *step.inputs.front().column, page_.rows(),
                                        context_)) {
    return false;
  }
  step.result->fill(page_.rows(), kept_value(raise, step, 0, page_values_));
  return true;
}

size_t Steps::next_batch() {
  size_t rows = 0;
  if (pending_.empty()) {
    rows = page_.rows() - std::exchange(next_row_, page_.rows());
  } else if (next_row_ < page_.rows()) {
    rows = server_in(arena_of(context_->ecxt_per_tuple_memory),
                     [&](MayRaise raise) { return take_rows(raise); });
  }
  for (const Step& step : widenings_) {
    step.widening->apply(*step.inputs.front().column, *step.result, rows);
  }
  return rows;
}

// The rows that pass move to the front. The batch ends early if their values take too much memory.
size_t Steps::take_rows(MayRaise raise) {
  MemoryContext values = context_of(batch_values_);
  MemoryContextReset(values);
  const size_t first = next_row_;
  const size_t most_bytes = size_t{1024} * work_mem;
  size_t passed = 0;
  for (; next_row_ < page_.rows() && (passed == 0 || values->mem_allocated < most_bytes);
       ++next_row_) {
    if (next_row_ != passed) {
      page_.move_row(next_row_, passed);
    }
    passed += take_row(raise, passed) ? 1 : 0;
  }
  InstrCountFiltered1(&node_, next_row_ - first - passed);
  return passed;
}

bool Steps::take_row(MayRaise raise, size_t row) {
  return std::all_of(pending_.begin(), pending_.end(), [&](const Step* step) {
    if (step->is_condition()) {
      return holds(raise, *step, row);
    }
    const bool is_wanted = step->only_if == nullptr || step->only_if->is_true(row);
    step->result->set(
        row, is_wanted ? kept_value(raise, *step, row, batch_values_) : NullableDatum{0, true});
    return true;
  });
}

// The result lasts until the next evaluation.
NullableDatum Steps::evaluate(MayRaise, const Step& step, size_t row) {
  CHECK_FOR_INTERRUPTS();
  if (!context_->ecxt_per_tuple_memory->isReset) {
    ResetExprContext(context_);
  }
  TupleTableSlot& slot = *context_->ecxt_scantuple;
  for (const auto& [number, column] : step.inputs) {
    slot.tts_values[number - 1] = column->values[row];
    slot.tts_isnull[number - 1] = column->nulls[row];
  }
  NullableDatum result{};
  result.value = ExecEvalExpr(step.state, context_, &result.isnull);
  return result;
}

bool Steps::holds(MayRaise raise, const Step& step, size_t row) {
  const NullableDatum result = evaluate(raise, step, row);
  return !result.isnull && DatumGetBool(result.value);
}

NullableDatum Steps::kept_value(MayRaise raise, const Step& step, size_t row, Arena* arena) {
  NullableDatum result = evaluate(raise, step, row);
  if (!result.isnull && !step.type.by_value) {
    result.value = copy_datum(raise, arena, result.value, step.type);
  }
  return result;
}

}  // namespace sketch::pg
