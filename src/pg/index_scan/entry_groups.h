// Merges chosen entries into the query's groups, and passes those on as partial aggregates.
#pragma once

#include "pg/index_scan/entry_chooser.h"
#include "pg/scan/groups.h"

namespace sketch::pg {

class EntryGroups {
 public:
  EntryGroups(Arena* arena, const IndexMatch& match);

  // The entries must last until merge() has returned true.
  void begin(const ChosenEntries& chosen);
  // Merges those that are left. It returns false if the groups must be passed on first.
  bool merge();

  bool is_empty() const { return groups_ == nullptr; }
  // Fills the slot with the next group. After the last, it forgets them all and returns false.
  bool pass_on(TupleTableSlot& slot);
  void restart();

 private:
  void merge_entry(size_t entry, const NullableDatum* values);
  void add_to(GroupState& state, const IndexMatch::Output& output, size_t entry) const;
  void forget_groups();

  const IndexMatch& match_;
  Arena* memory_;
  Arena* scratch_;
  // Each entry is a batch of one row in these columns.
  Vector<Column> columns_;
  Vector<Groups::Source> sources_;
  Vector<Run> runs_;

  Groups* groups_ = nullptr;
  size_t groups_given_ = 0;
  const ChosenEntries* chosen_ = nullptr;
  size_t next_entry_ = 0;
};

}  // namespace sketch::pg
