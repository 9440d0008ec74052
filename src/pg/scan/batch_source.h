// The rows that pass a scan's conditions, with a column for each expression that is asked for.
#pragma once

#include "pg/scan/comparison.h"
#include "pg/scan/page_reader.h"
#include "pg/scan/truncation.h"

namespace sketch::pg {

// Whatever has no loop of its own goes through the server's evaluator a row at a time: first the
// conditions and then the expressions, in the order they were given. So a row that row security
// hides reaches no later condition, and volatile functions run just as they would in the ordinary
// plan.
class BatchSource {
 public:
  BatchSource(Arena* arena, ScanState& scan);

  void add_condition(Expr* condition);
  // The expression is worked out only for rows where `only_if` is true, if that is given.
  const Column& column_of(Expr* expression, const Column* only_if = nullptr);
  // True for a constant or a client's parameter, whose column has one value throughout.
  static bool is_constant(const Expr* expression);

  // Fills the columns, and returns how many rows they have. That is 0 only at the end of the table.
  size_t next_batch();
  void restart();

 private:
  struct Computed {
    ExprState* state;
    Column* result;
    const Column* only_if;
    int16 length;
    bool by_value;
  };

  struct Truncated {
    Computed computed;
    Truncation truncation;
    const Column* times;
  };

  // A column that the evaluator reads.
  struct Input {
    int index;
    const Column* column;
  };

  Arena* arena() const { return computed_.get_allocator().arena(); }
  void use_columns_of(Expr* expression);
  bool next_page();
  size_t evaluate_rows(MayRaise raise);
  void evaluate_truncated(MayRaise raise, const Truncated& key, size_t rows);
  NullableDatum evaluate(MayRaise, const Computed& computed);
  void set_input(int index, NullableDatum value);

  ScanState& scan_;
  PageReader page_;
  ExprContext* context_;

  Vector<Comparison> comparisons_;
  Vector<ExprState*> conditions_;
  Vector<Computed> computed_;
  Vector<Truncated> truncated_;
  Vector<Computed> constants_;
  Vector<Input> inputs_;

  // The page's first row that no batch has covered yet.
  size_t next_row_ = 0;
  size_t page_rows_ = 0;
};

}  // namespace sketch::pg
