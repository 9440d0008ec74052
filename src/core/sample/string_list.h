// The items of a stored sample, as strings of bytes.
//
// The order of their hashes puts no similar items side by side. So only what they all share at
// their start and at their end is stored once, such as a domain name.
#pragma once

#include "core/format/packed.h"
#include "core/items/hash.h"
#include "core/items/labels.h"
#include "core/sample/kept_item.h"

namespace sketch::sample {

class StringList {
 public:
  // The list takes all the rest of the value.
  StringList(Reader& reader, Family family, size_t size);

  // Each item has its hash in the entry of the same index.
  static void write(Writer& writer, Family family, const Vector<Bytes>& items,
                    const Vector<Labels::Named>& entries);

  // Calls visit(hash, item) until it returns false. An item's bytes last only for that call.
  template <class Visit>
  void for_each(Arena* scratch, Visit visit) const {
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

 private:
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
