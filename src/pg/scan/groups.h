// The groups that the batched scan has met since it last passed them on.
#pragma once

#include "core/base/table.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/nodes.h"
#include "pg/generic/batch.h"

namespace sketch::pg {

// Keys are compared by their bytes. Two spellings of one key, such as 1.0 and 1.00, make two
// partial groups, which the server's Finalize step merges by the type's own equality.
class Groups {
 public:
  struct Source {
    static Source of(const Column& column, const Node* expression);

    const Column* column;
    ValueType type;
  };

  struct Group {
    // One for each source.
    NullableDatum* values;
    GroupState* states;
  };

  // The first sources are the keys. A group also keeps its first row's value of the others.
  Groups(Arena* arena, std::span<const Source> sources, size_t keys, size_t aggregates)
      : sources_(sources), keys_(keys), aggregates_(aggregates), all_(arena), by_hash_(arena) {}

  std::span<const Group> all() const { return all_; }

  // Divides a batch into runs, and begins any new groups with NULL states. One batch always gives
  // the same runs.
  void divide(size_t rows, Vector<Run>& runs);

 private:
  struct Entry {
    uint64_t key;
    Group group;
  };

  size_t end_of_run(size_t begin, size_t rows) const;
  Group group_of(size_t row);
  bool belongs_to(const Group& group, size_t row) const;
  Group begin_group(size_t row);

  std::span<const Source> sources_;
  size_t keys_;
  size_t aggregates_;
  Vector<Group> all_;
  Table<Entry> by_hash_;
};

}  // namespace sketch::pg
