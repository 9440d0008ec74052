// Takes the entries of a summary through a query's conditions, grouping keys and FILTERs.
#pragma once

#include "pg/index/stored_summary.h"
#include "pg/index_scan/match.h"
#include "pg/index_scan/steadiness.h"

namespace sketch::pg {

// The entries that pass the conditions.
struct ChosenEntries {
  ChosenEntries(Arena* arena, const StoredSummary& summary)
      : summary(summary), entries(arena), values(arena), undecided(arena) {}

  const StoredSummary& summary;
  Vector<size_t> entries;
  // For each entry in turn: its grouping keys, its carried columns, and each aggregate's FILTER.
  Vector<NullableDatum> values;
  // Some entry of these has rows that the query may treat differently. None of theirs is chosen.
  Vector<const StoredSummary::Slice*> undecided;
};

class EntryChooser {
 public:
  EntryChooser(Arena* arena, const IndexMatch& match, PlanState& node);

  // It stops once more slices than this are undecided. The values go to the arena of `chosen`.
  void choose(ChosenEntries& chosen, size_t most_undecided);

 private:
  enum class Fate { kChosen, kDropped, kUndecided };

  struct Expression {
    // Null for the FILTER of an aggregate that has none.
    ExprState* state;
    Steadiness steadiness;
    ValueType type;
  };

  Expression prepare(Expr* expression, bool must_be_steady, PlanState& node);
  void load_keys(const Entry& entry) const;
  std::optional<NullableDatum> evaluate(MayRaise, const Expression& expression,
                                        const Entry& entry) const;
  Fate judge(MayRaise, const Entry& entry, NullableDatum* values, Arena* arena) const;
  bool is_ruled_out(const StoredSummary& summary, const StoredSummary::Slice& slice) const;
  bool choose_in(const StoredSummary::Slice& slice, ChosenEntries& chosen) const;

  const IndexDefinition& definition_;
  ExprContext* context_;
  Bitmapset* used_columns_ = nullptr;
  bool starts_with_time_alone_ = false;
  Vector<Expression> conditions_;
  Vector<Expression> values_;
};

}  // namespace sketch::pg
