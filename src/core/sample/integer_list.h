// The items of a stored sample that are all bigints, each as its distance from the least.
#pragma once

#include "core/format/bits.h"
#include "core/items/hash.h"

namespace sketch::sample {

class IntegerList {
 public:
  IntegerList(Reader& reader, size_t size);

  // Each item is the canonical bytes of a bigint.
  static void write(Writer& writer, const Vector<Bytes>& items);

  // Calls visit(hash, item) until it returns false. An item's bytes last only for that call.
  template <class Visit>
  void for_each(Arena* /*scratch*/, Visit visit) const {
    const Bytes distances = distances_.load();
    const uint64_t mask = width_ == 64 ? ~uint64_t{0} : low_bits(~uint64_t{0}, width_);
    for (size_t i = 0; i < size_; ++i) {
      poll_at(i);
      const auto value = static_cast<int64_t>(least_ + (window_at(distances, i * width_) & mask));
      if (!visit(hash_integer(value), object_bytes(value))) {
        return;
      }
    }
  }

 private:
  size_t size_;
  uint64_t least_;
  unsigned width_;
  Region distances_;
};

}  // namespace sketch::sample
