#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "core/storage.h"

namespace sketch {

// The union of a queue of stored sketches, in memory that follows their stored bytes.
//
// Rows arrive on one stack, which keeps its running union. They leave from another, where the
// answer needs the union of each row with all that are newer on that stack. Keeping every such
// union would take a full-sized sketch for each row, so only a few are kept, as checkpoints. When
// the oldest row has none, the stretch from the nearest one is divided again. With b checkpoints to
// a stretch, that keeps b log n unions and costs each row log n merges, to the base b.
template <Sketch T>
class SlidingUnion {
 public:
  explicit SlidingUnion(Arena* arena) : newer_(arena), older_(arena), checkpoints_(arena) {}

  Arena* arena() const { return newer_.get_allocator().arena(); }

  // A row with no bytes is a NULL.
  void push(Bytes stored) {
    merge_row(newer_union_, stored);
    settle(newer_union_);
    append(newer_.emplace_back(arena()), stored);
  }

  void pop_oldest() {
    if (older_.empty()) {
      older_.swap(newer_);
      std::reverse(older_.begin(), older_.end());
      newer_union_.reset();
    }
    older_.pop_back();
    while (!checkpoints_.empty() && checkpoints_.back().rows > older_.size()) {
      checkpoints_.pop_back();
    }
  }

  std::optional<T> result(Arena* result_arena) {
    while (rows_merged() < older_.size()) {
      divide_last_stretch();
    }
    std::optional<T> all;
    if (!checkpoints_.empty()) {
      unite(result_arena, all, checkpoints_.back().sketch);
    }
    unite(result_arena, all, newer_union_);
    settle(all);
    return all;
  }

 private:
  static constexpr size_t kCheckpointsInAStretch = 8;

  // The union of this many rows from the bottom of the older stack.
  struct Checkpoint {
    size_t rows;
    std::optional<T> sketch;
  };

  size_t rows_merged() const { return checkpoints_.empty() ? 0 : checkpoints_.back().rows; }

  void merge_row(std::optional<T>& into, Bytes stored) const {
    if (!stored.empty()) {
      unite_stored(arena(), into, stored, arena());
    }
  }

  // Adds checkpoints at even steps, until less than one step is left to the oldest row.
  void divide_last_stretch() {
    const size_t step =
        std::max<size_t>((older_.size() - rows_merged()) / kCheckpointsInAStretch, 1);
    while (rows_merged() + step <= older_.size()) {
      Checkpoint next = checkpoints_.empty() ? Checkpoint() : checkpoints_.back();
      for (const size_t end = next.rows + step; next.rows < end; ++next.rows) {
        host::poll();
        merge_row(next.sketch, older_[next.rows]);
      }
      settle(next.sketch);
      checkpoints_.push_back(std::move(next));
    }
  }

  Vector<Vector<uint8_t>> newer_;
  // The oldest row is the last.
  Vector<Vector<uint8_t>> older_;
  Vector<Checkpoint> checkpoints_;
  std::optional<T> newer_union_;
};

}  // namespace sketch
