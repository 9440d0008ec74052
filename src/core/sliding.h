#pragma once

#include <optional>
#include <utility>

#include "core/sketch.h"

namespace sketch {

// The union of a queue of sketches, at three merges for each however long the queue is.
//
// Sketches arrive on one stack, which keeps its running union. They leave from another, where
// each has been replaced by the union of itself and all that came after it on that stack.
template <Sketch T>
class SlidingUnion {
 public:
  explicit SlidingUnion(Arena* arena) : newer_(arena), older_(arena) {}

  Arena* arena() const { return newer_.get_allocator().arena(); }

  void push(std::optional<T> sketch) {
    unite(arena(), newer_union_, sketch);
    settle(newer_union_);
    newer_.push_back(std::move(sketch));
  }

  void pop_oldest() {
    if (older_.empty()) {
      turn_over();
    }
    older_.pop_back();
  }

  std::optional<T> result(Arena* result_arena) const {
    std::optional<T> all;
    if (!older_.empty()) {
      unite(result_arena, all, older_.back());
    }
    unite(result_arena, all, newer_union_);
    settle(all);
    return all;
  }

 private:
  void turn_over() {
    for (; !newer_.empty(); newer_.pop_back()) {
      host::poll();
      if (!older_.empty()) {
        unite(arena(), newer_.back(), older_.back());
        settle(newer_.back());
      }
      older_.push_back(std::move(newer_.back()));
    }
    newer_union_.reset();
  }

  Vector<std::optional<T>> newer_;
  Vector<std::optional<T>> older_;
  std::optional<T> newer_union_;
};

}  // namespace sketch
