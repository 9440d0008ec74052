#include "pg/index_scan/entry_groups.h"

#include "pg/scan/grouping.h"

extern "C" {
#include <utils/memutils.h>
}

namespace sketch::pg {

EntryGroups::EntryGroups(Arena* arena, const IndexMatch& match)
    : match_(match),
      memory_(create_child_arena(arena)),
      scratch_(create_child_arena(arena)),
      columns_(list_length(match.keys) + list_length(match.carried), arena),
      sources_(arena),
      runs_(arena) {
  for (const List* values : {match.keys, match.carried}) {
    for (const Node* value : Each<Node>(values)) {
      sources_.push_back(Groups::Source::of(columns_[sources_.size()], value));
    }
  }
}

void EntryGroups::begin(const ChosenEntries& chosen) {
  chosen_ = &chosen;
  next_entry_ = 0;
}

bool EntryGroups::merge() {
  const CallArena in_scratch(scratch_);
  const size_t values_of_an_entry = columns_.size() + match_.outputs.size();
  while (chosen_ != nullptr && next_entry_ < chosen_->entries.size()) {
    merge_entry(chosen_->entries[next_entry_],
                chosen_->values.data() + next_entry_ * values_of_an_entry);
    ++next_entry_;
    if (groups_->all().size() > 1 && context_of(memory_)->mem_allocated > group_memory_limit()) {
      return false;
    }
  }
  chosen_ = nullptr;
  return true;
}

void EntryGroups::merge_entry(size_t entry, const NullableDatum* values) {
  host::poll();
  if (groups_ == nullptr) {
    groups_ =
        create<Groups>(memory_, memory_, sources_, list_length(match_.keys), match_.outputs.size());
  }
  for (Column& column : columns_) {
    column.set(0, *values++);
  }
  groups_->divide(1, runs_);
  for (size_t i = 0; i < match_.outputs.size(); ++i) {
    if (!values[i].isnull && DatumGetBool(values[i].value)) {
      add_to(runs_.front().states[i], match_.outputs[i], entry);
    }
  }
  if (!context_of(scratch_)->isReset) {
    MemoryContextReset(context_of(scratch_));
  }
}

void EntryGroups::add_to(GroupState& state, const IndexMatch::Output& output, size_t entry) const {
  using From = IndexMatch::Output::From;
  const StoredSummary& summary = chosen_->summary;
  if (output.from == From::kEarliest || output.from == From::kLatest) {
    TimeSpan span = summary.entries()[entry].times[output.column];
    span.widen(TimeSpan::of({state.value, state.is_null}));
    state.value = Int64GetDatum(output.from == From::kEarliest ? span.earliest : span.latest);
    state.is_null = span.is_null();
    return;
  }
  if (output.from == From::kRows) {
    state.value += summary.entries()[entry].rows;
  } else if (output.from == From::kValues) {
    state.value += Tally::values_in(summary.tally(output.column, entry));
  } else {
    if (state.is_null) {
      state.value =
          PointerGetDatum(match_.definition.measures[output.column].measure->begin(memory_));
    }
    as<Tally>(DatumGetPointer(state.value))->merge(summary.tally(output.column, entry));
  }
  state.is_null = false;
}

// The Finalize step skips a NULL state, which an aggregate has if no entry passed its FILTER.
bool EntryGroups::pass_on(TupleTableSlot& slot) {
  if (groups_ == nullptr || groups_given_ == groups_->all().size()) {
    forget_groups();
    return false;
  }
  MemoryContextReset(context_of(scratch_));
  const CallArena in_scratch(scratch_);
  const Groups::Group& group = groups_->all()[groups_given_++];
  fill_slot(slot, std::span(group.values, columns_.size()), match_.outputs.size(), [&](size_t i) {
    const GroupState& state = group.states[i];
    const IndexMatch::Output& output = match_.outputs[i];
    return output.from == IndexMatch::Output::From::kTally && !state.is_null
               ? as<Tally>(DatumGetPointer(state.value))->partial_state(output.request)
               : NullableDatum{state.value, state.is_null};
  });
  return true;
}

void EntryGroups::forget_groups() {
  groups_ = nullptr;
  groups_given_ = 0;
  MemoryContextReset(context_of(memory_));
}

void EntryGroups::restart() {
  forget_groups();
  chosen_ = nullptr;
}

}  // namespace sketch::pg
