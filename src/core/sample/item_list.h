// The items of a stored sample, in order of their hashes, so that a union can stop early.
//
// That order puts no similar items side by side. So what all the items share at their start and at
// their end is stored once, such as a domain name or the high bytes of small integers.
#pragma once

#include "core/format/packed.h"
#include "core/items/hash.h"
#include "core/items/labels.h"
#include "core/sample/kept_item.h"

namespace sketch::sample {

class ItemList {
 public:
  // The list takes all the rest of the value.
  ItemList(Reader& reader, Family family, size_t size);

  // Each item has its hash in the entry of the same index.
  static void write(Writer& writer, Family family, const Vector<Bytes>& items,
                    const Vector<Labels::Named>& entries);

  // Calls visit(hash, item) until it returns false. An item's bytes last only for that call.
  template <class Visit>
  void for_each(Arena* scratch, Visit visit) const {
    const bool are_words = hashes_.size() == 0 && extra_lengths_.is_all_zeros() && shortest_ > 0 &&
                           prefix_.size() + shortest_ + suffix_.size() == sizeof(uint64_t);
    if (are_words) {
      for_each_word(visit);
    } else {
      for_each_string(scratch, visit);
    }
  }

 private:
  // This bounds how much larger than its stored bytes a list can be.
  static constexpr size_t kMostShared = 255;

  // Integers are put together in a register, which is several times as quick as in memory.
  template <class Visit>
  void for_each_word(Visit visit) const {
    const size_t length = shortest_;
    const size_t shift = 8 * prefix_.size();
    const Bytes middles = middles_.part(0, size_ * length).load();
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * length);
    const uint64_t shared =
        window_at(prefix_.load(), 0) |
        std::rotr(window_at(suffix_.load(), 0), static_cast<int>(8 * suffix_.size()));
    for (size_t i = 0; i < size_; ++i) {
      poll_at(i);
      const uint64_t word = shared | (window_at(middles, 8 * i * length) & mask) << shift;
      if (!visit(hash_integer(static_cast<int64_t>(word)), object_bytes(word))) {
        return;
      }
    }
  }

  template <class Visit>
  void for_each_string(Arena* scratch, Visit visit) const {
    const Bytes suffix = suffix_.load();
    Packed::Cursor extra_lengths(extra_lengths_);
    Reader middles(middles_);
    Vector<uint8_t> item(scratch);
    append(item, prefix_.load());
    for (size_t i = 0; i < size_; ++i) {
      poll_at(i);
      item.resize(prefix_.size());
      append(item, middles.take(shortest_ + extra_lengths.next()).load());
      append(item, suffix);
      if (!visit(hashes_.size() > 0 ? hashes_.at<uint64_t>(i) : hash_bytes(item), Bytes(item))) {
        return;
      }
    }
  }

  size_t size_;
  Region prefix_;
  Region suffix_;
  // The length of each item's middle is this, plus its extra length.
  size_t shortest_;
  Packed extra_lengths_;
  Region hashes_;
  Region middles_;
};

}  // namespace sketch::sample
