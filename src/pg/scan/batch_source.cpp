#include "pg/scan/batch_source.h"

#include <algorithm>
#include <functional>

extern "C" {
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <miscadmin.h>
#include <utils/datum.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/rel.h>
}

namespace sketch::pg {

BatchSource::BatchSource(Arena* arena, ScanState& scan)
    : scan_(scan),
      page_(arena, RelationGetDescr(scan.ss_currentRelation)),
      context_(server([&] {
        ExprContext* context = CreateExprContext(scan.ps.state);
        context->ecxt_scantuple = ExecStoreAllNullTuple(ExecInitExtraTupleSlot(
            scan.ps.state, RelationGetDescr(scan.ss_currentRelation), &TTSOpsVirtual));
        return context;
      })),
      comparisons_(arena),
      conditions_(arena),
      computed_(arena),
      truncated_(arena),
      constants_(arena),
      inputs_(arena) {}

void BatchSource::use_columns_of(Expr* expression) {
  for (const Var* column : Each<Var>(server([&] { return pull_var_clause(as(expression), 0); }))) {
    const Input input{column->varattno - 1, &page_.column(column->varattno)};
    if (std::none_of(inputs_.begin(), inputs_.end(),
                     [&](Input each) { return each.index == input.index; })) {
      inputs_.push_back(input);
    }
  }
}

void BatchSource::add_condition(Expr* condition) {
  // Nothing may overtake an earlier condition, which could raise an error on the rows that it sees.
  if (conditions_.empty()) {
    if (const auto comparison =
            server([&](MayRaise raise) { return Comparison::of(raise, condition, &scan_.ps); })) {
      page_.column(comparison->column());
      comparisons_.push_back(*comparison);
      return;
    }
  }
  use_columns_of(condition);
  conditions_.push_back(server([&] { return ExecInitQual(lappend(NIL, condition), &scan_.ps); }));
}

bool BatchSource::is_constant(const Expr* expression) {
  return IsA(expression, Const) ||
         (IsA(expression, Param) && as<Param>(expression)->paramkind == PARAM_EXTERN);
}

const Column& BatchSource::column_of(Expr* expression, const Column* only_if) {
  while (IsA(expression, RelabelType)) {
    expression = as<RelabelType>(expression)->arg;
  }
  if (IsA(expression, Var)) {
    return page_.column(as<Var>(expression)->varattno);
  }
  Computed computed{nullptr, create<Column>(arena()), only_if, 0, false};
  const std::optional<Truncation> truncation = server([&](MayRaise raise) {
    computed.state = ExecInitExpr(expression, &scan_.ps);
    get_typlenbyval(exprType(as(expression)), &computed.length, &computed.by_value);
    // A FILTER is needed row by row, before the arguments that it guards.
    const bool may_wait = only_if == nullptr && exprType(as(expression)) != BOOLOID;
    return may_wait ? Truncation::within(raise, expression, &scan_.ps) : std::nullopt;
  });
  if (is_constant(expression)) {
    constants_.push_back(computed);
  } else if (truncation) {
    truncated_.push_back({computed, *truncation, &page_.column(truncation->column)});
  } else {
    use_columns_of(expression);
    computed_.push_back(computed);
  }
  return *computed.result;
}

void BatchSource::restart() {
  next_row_ = page_rows_ = 0;
  std::for_each(comparisons_.begin(), comparisons_.end(), std::mem_fn(&Comparison::forget_bound));
}

// Moves to the next page on which a row passes the comparisons.
bool BatchSource::next_page() {
  do {
    if (!server([&](MayRaise raise) { return page_.next_page(raise, scan_.ss_currentScanDesc); })) {
      return false;
    }
    const size_t visible = page_.rows();
    for (Comparison& comparison : comparisons_) {
      comparison.apply(page_, context_);
    }
    InstrCountFiltered1(&scan_, visible - page_.rows());
  } while (page_.rows() == 0);
  page_.read_the_rest();
  next_row_ = 0;
  page_rows_ = page_.rows();
  return true;
}

size_t BatchSource::next_batch() {
  // Constants wait for the first batch, because EXPLAIN may have no values for the parameters.
  for (; !constants_.empty(); constants_.pop_back()) {
    constants_.back().result->fill(kBatchRows, server_in(arena(), [&](MayRaise raise) {
                                     return evaluate(raise, constants_.back());
                                   }));
  }
  size_t rows = 0;
  while (rows == 0 && (next_row_ < page_rows_ || next_page())) {
    ResetExprContext(context_);
    if (conditions_.empty() && computed_.empty() && truncated_.empty()) {
      rows = next_row_ = page_rows_;
      continue;
    }
    rows = server_in(arena_of(context_->ecxt_per_tuple_memory), [&](MayRaise raise) {
      const size_t passed =
          conditions_.empty() && computed_.empty() ? next_row_ = page_rows_ : evaluate_rows(raise);
      for (size_t i = 0; i < truncated_.size() && passed > 0; ++i) {
        evaluate_truncated(raise, truncated_[i], passed);
      }
      return passed;
    });
  }
  InstrCountFiltered2(&scan_, rows);
  return rows;
}

void BatchSource::set_input(int index, NullableDatum value) {
  context_->ecxt_scantuple->tts_values[index] = value.value;
  context_->ecxt_scantuple->tts_isnull[index] = value.isnull;
}

// The result is copied, since some expressions reuse its memory for the next row.
NullableDatum BatchSource::evaluate(MayRaise, const Computed& computed) {
  NullableDatum result{};
  result.value = ExecEvalExpr(computed.state, context_, &result.isnull);
  if (!result.isnull && !computed.by_value) {
    result.value = datumCopy(result.value, false, computed.length);
  }
  return result;
}

// The rows that pass move to the front. The batch ends early if their values take too much memory.
size_t BatchSource::evaluate_rows(MayRaise raise) {
  const size_t first = next_row_;
  const size_t most_bytes = size_t{1024} * work_mem;
  size_t passed = 0;
  do {
    CHECK_FOR_INTERRUPTS();
    const size_t row = next_row_++;
    for (const Input& input : inputs_) {
      set_input(input.index, (*input.column)[row]);
    }
    if (std::all_of(conditions_.begin(), conditions_.end(),
                    [&](ExprState* each) { return ExecQual(each, context_); })) {
      if (row != passed) {
        page_.move_row(row, passed);
      }
      for (const Computed& each : computed_) {
        const bool is_wanted = each.only_if == nullptr || each.only_if->is_true(passed);
        each.result->set(passed, is_wanted ? evaluate(raise, each) : NullableDatum{0, true});
      }
      ++passed;
    }
  } while (next_row_ < page_rows_ && context_->ecxt_per_tuple_memory->mem_allocated < most_bytes);
  InstrCountFiltered1(&scan_, next_row_ - first - passed);
  return passed;
}

void BatchSource::evaluate_truncated(MayRaise raise, const Truncated& key, size_t rows) {
  const auto value_at = [&](size_t row) {
    set_input(key.truncation.column - 1, (*key.times)[row]);
    return evaluate(raise, key.computed);
  };
  if (key.truncation.is_same_for_all(raise, *key.times, rows, context_)) {
    key.computed.result->fill(rows, value_at(0));
    return;
  }
  for (size_t row = 0; row < rows; ++row) {
    key.computed.result->set(row, value_at(row));
  }
}

}  // namespace sketch::pg
