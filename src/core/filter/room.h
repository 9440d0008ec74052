#pragma once

#include <algorithm>
#include <exception>

#include "core/items/family.h"

namespace sketch {

// Refuses the item that would overfill a filter, and leaves the filter whole.
//
// A filter finds that it is full only when it works off a batch, and is then of no further use. The
// server drops it with the failed statement, but another host may want to keep what it has.
class Room {
 public:
  // Gives how many of so many items may be added with no further check.
  uint64_t take(uint64_t wanted) {
    const uint64_t taken = std::min(wanted, left_);
    left_ -= taken;
    return taken;
  }

  // Throws unless the item may be added. It is already checked to be of the filter's family.
  template <class F>
  void take_for(F& filter, Item item) {
    if (take(1) == 0) [[unlikely]] {
      measure(filter, item);
    }
  }

  // A removal may have made room. After any other change but an add, start with a new Room.
  void note_removal() { refusal_ = nullptr; }

 private:
  // Measuring can take a pass over the filter, so it waits for an item that needs room.
  template <class F>
  [[gnu::noinline]] void measure(F& filter, Item item) {
    if (filter.contains_so_far(item.hash)) {
      return;
    }
    if (refusal_) {
      std::rethrow_exception(refusal_);
    }
    filter.settle();
    left_ = filter.sure_room();
    try {
      if (take(1) == 0) {
        filter.check_room_for(item);
      }
    } catch (const Error& error) {
      refusal_ = error.fault() == Fault::kTooLarge ? std::current_exception() : nullptr;
      throw;
    }
  }

  uint64_t left_ = 0;
  std::exception_ptr refusal_;
};

}  // namespace sketch
