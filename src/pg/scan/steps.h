// The second stage of the batched scan. It takes a page's rows through the conditions, and gives a
// column for each expression that is asked for.
#pragma once

#include "pg/bridge/datum.h"
#include "pg/scan/comparison.h"
#include "pg/scan/page_probe.h"
#include "pg/scan/page_reader.h"
#include "pg/scan/truncation.h"
#include "pg/scan/widening.h"

namespace sketch::pg {

// Each condition and each expression is a step, and a row meets the steps in the order that they
// were added. So a row that row security hides reaches no later step, and a FILTER is known before
// the arguments that it guards.
//
// A step takes a whole page at once where it can. The rows go through the others one at a time, so
// volatile functions run in the order of the ordinary plan.
class Steps {
 public:
  Steps(Arena* arena, PageReader& page, PlanState& node, List* conditions);

  // The expression is worked out only for rows where `only_if` is true, if that is given.
  const Column& column_of(Expr* expression, const Column* only_if = nullptr);
  // True for a constant or a client's parameter, whose column has one value throughout.
  static bool is_constant(const Expr* expression);

  // Starts on the page that the reader has just moved to.
  void begin_page();
  // Fills the columns, and returns how many rows they have. That is 0 once the page is used up.
  size_t next_batch();
  void restart();

 private:
  // A column of the table that the server's evaluator reads.
  struct Input {
    AttrNumber number;
    const Column* column;
  };

  struct Step {
    bool is_condition() const { return result == nullptr; }

    ExprState* state = nullptr;
    std::span<const Input> inputs;
    std::optional<Comparison> comparison;
    std::optional<PageProbe> probe;
    std::optional<Truncation> truncation;
    std::optional<Widening> widening;
    Column* result = nullptr;
    const Column* only_if = nullptr;
    ValueType type{};
  };

  Arena* arena() const { return steps_.get_allocator().arena(); }
  Step prepare(Expr* expression);
  bool take_whole_page(MayRaise raise, Step& step);
  void drop_failing_rows(MayRaise raise, Step& step);
  bool fill_if_all_alike(MayRaise raise, const Step& step);
  size_t take_rows(MayRaise raise);
  bool take_row(MayRaise raise, size_t row);
  NullableDatum evaluate(MayRaise, const Step& step, size_t row);
  bool holds(MayRaise raise, const Step& step, size_t row);
  NullableDatum kept_value(MayRaise raise, const Step& step, size_t row, Arena* arena);

  PageReader& page_;
  PlanState& node_;
  ExprContext* context_;
  // They hold the values that last for a page, and for a batch.
  Arena* page_values_;
  Arena* batch_values_;

  Vector<Step> steps_;
  // These wait for the first page, because EXPLAIN may have no values for the parameters.
  Vector<Step> constants_;
  // These wait until the rows of a batch are in their places.
  Vector<Step> widenings_;
  bool has_effects_ = false;

  // The steps that this page's rows must take one at a time.
  Vector<const Step*> pending_;
  // The page's first row that no batch has covered yet.
  size_t next_row_ = 0;
};

}  // namespace sketch::pg
