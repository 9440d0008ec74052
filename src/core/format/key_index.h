// A finer directory for a KeyList in memory that is searched many times.
#pragma once

#include "core/format/key_list.h"

namespace sketch {

// It holds offsets and no pointers, so it stays true when the list's bytes are copied.
class KeyIndex {
 public:
  static constexpr size_t kAbsent = ~size_t{0};

  explicit KeyIndex(Arena* arena) : starts_(arena) {}

  bool exists() const { return !starts_.empty(); }
  void clear() { discard(starts_); }

  // The list is not empty, and lies within `bytes`.
  void build(const KeyList& list, Bytes bytes) {
    const Bytes sizes = list.sizes_.load();
    sizes_offset_ = 8 * (sizes.data() - bytes.data());
    lows_offset_ = sizes_offset_ + 8 * sizes.size();
    low_width_ = list.low_width_;
    starts_.resize((list.buckets_ + kBucketsPerStep - 1) / kBucketsPerStep);
    for (size_t step = 0, offset = 0; step < starts_.size(); ++step) {
      starts_[step] = offset - step * kBucketsPerStep;
      offset = skip_zeros(sizes, offset, kBucketsPerStep);
    }
  }

  size_t index_of(Bytes bytes, uint64_t key) const {
    const size_t bucket = key >> low_width_;
    const size_t earlier_buckets = bucket % kBucketsPerStep;
    const size_t first = starts_[bucket / kBucketsPerStep];
    // The low bits are near this place, and can be on their way while the exact one is found.
    __builtin_prefetch(bytes.data() + (lows_offset_ + (first + earlier_buckets) * low_width_) / 8);
    size_t offset =
        skip_zeros(bytes, sizes_offset_ + first + bucket - earlier_buckets, earlier_buckets);
    for (size_t index = offset - sizes_offset_ - bucket; bits_at(bytes, offset, 1) != 0;
         ++offset, ++index) {
      if (bits_at(bytes, lows_offset_ + index * low_width_, low_width_) ==
          low_bits(key, low_width_)) {
        return index;
      }
    }
    return kAbsent;
  }

 private:
  static constexpr size_t kBucketsPerStep = 16;

  // How many keys come before each step's buckets.
  Vector<uint32_t> starts_;
  size_t sizes_offset_ = 0;
  size_t lows_offset_ = 0;
  unsigned low_width_ = 0;
};

}  // namespace sketch
