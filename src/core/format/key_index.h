// A finer directory for a KeyList in memory that is searched many times.
#pragma once

#include "core/format/key_list.h"

namespace sketch {

// It holds offsets and no pointers, so it stays true when the list's bytes are copied.
class KeyIndex {
 public:
  static constexpr size_t kAbsent = ~size_t{0};

  explicit KeyIndex(Arena* arena) : starts_(arena), landmarks_(arena) {}

  bool exists() const { return !starts_.empty(); }
  void clear() {
    discard(starts_);
    discard(landmarks_);
  }

  // The list is not empty, and lies within `bytes`.
  void build(const KeyList& list, Bytes bytes) {
    const Bytes sizes = list.sizes_.load();
    sizes_offset_ = 8 * (sizes.data() - bytes.data());
    lows_offset_ = sizes_offset_ + 8 * sizes.size();
    low_width_ = list.low_width_;
    lanes_ = low_width_ > 0 ? kWindowBits / low_width_ : 0;
    lane_ones_ = lane_starts(lanes_, low_width_);
    starts_.resize((list.buckets_ + kBucketsPerStep - 1) / kBucketsPerStep);
    for (size_t step = 0, offset = 0; step < starts_.size(); ++step) {
      starts_[step] = offset - step * kBucketsPerStep;
      offset = skip_zeros(sizes, offset, kBucketsPerStep);
    }
    for (size_t step = 0; step < starts_.size(); step += kBucketsPerLandmark / kBucketsPerStep) {
      landmarks_.push_back(starts_[step]);
    }
    landmarks_.push_back(list.size());
  }

  size_t index_of(Bytes bytes, uint64_t key) const {
    return index_in(bytes, bucket_of(bytes, key), key);
  }

  // A bucket mostly fits in one window, whose keys are compared at once and with no branch.
  bool contains(Bytes bytes, uint64_t key) const {
    const Bucket bucket = bucket_of(bytes, key);
    const unsigned keys = std::countr_one(window_at(bytes, bucket.offset));
    if (keys > lanes_ || lanes_ == 0) [[unlikely]] {
      return index_in(bytes, bucket, key) != kAbsent;
    }
    const uint64_t lows = window_at(bytes, lows_offset_ + bucket.first * low_width_);
    const uint64_t equal = equal_lanes(lows, low_bits(key, low_width_), lane_ones_, low_width_);
    return low_bits(equal, keys * low_width_) != 0;
  }

 private:
  static constexpr size_t kBucketsPerStep = 16;
  static constexpr size_t kBucketsPerLandmark = 1024;

  struct Bucket {
    size_t first;   // The index of its first key.
    size_t offset;  // Of its size, in bits.
  };

  // The landmarks are few enough to stay in the cache, and tell a bucket's place to within a few
  // bytes. So the bucket can be prefetched before its exact start is known.
  [[gnu::always_inline]] void prefetch_near(Bytes bytes, size_t bucket) const {
    const uint32_t* landmark = &landmarks_[bucket / kBucketsPerLandmark];
    const size_t first = landmark[0] + (landmark[1] - landmark[0]) *
                                           (bucket % kBucketsPerLandmark) / kBucketsPerLandmark;
    const uint8_t* lows =
        bytes.data() + (std::max<size_t>(lows_offset_ + first * low_width_, 192) - 192) / 8;
    __builtin_prefetch(bytes.data() + (sizes_offset_ + first + bucket) / 8);
    __builtin_prefetch(lows);
    __builtin_prefetch(lows + 56);
  }

  Bucket bucket_of(Bytes bytes, uint64_t key) const {
    const size_t bucket = key >> low_width_;
    const size_t earlier_buckets = bucket % kBucketsPerStep;
    prefetch_near(bytes, bucket);
    const size_t first = starts_[bucket / kBucketsPerStep];
    const size_t offset =
        skip_zeros(bytes, sizes_offset_ + first + bucket - earlier_buckets, earlier_buckets);
    return {offset - sizes_offset_ - bucket, offset};
  }

  size_t index_in(Bytes bytes, Bucket bucket, uint64_t key) const {
    for (auto [index, offset] = bucket; bits_at(bytes, offset, 1) != 0; ++offset, ++index) {
      if (bits_at(bytes, lows_offset_ + index * low_width_, low_width_) ==
          low_bits(key, low_width_)) {
        return index;
      }
    }
    return kAbsent;
  }

  // How many keys come before each step's buckets.
  Vector<uint32_t> starts_;
  // How many keys come before each landmark. The last entry is the number of keys.
  Vector<uint32_t> landmarks_;
  size_t sizes_offset_ = 0;
  size_t lows_offset_ = 0;
  unsigned low_width_ = 0;
  // How many keys' low bits fit in a window, and the first bit of each.
  unsigned lanes_ = 0;
  uint64_t lane_ones_ = 0;
};

}  // namespace sketch
