// A sorted list of keys that can be searched where it is stored (Elias-Fano coding).
//
// A key's high bits choose its bucket, of which there are about as many as keys. A bit string
// gives each bucket's size in unary, and a directory leads into that string.
#pragma once

#include <optional>
#include <span>

#include "core/format/bits.h"

namespace sketch {

class KeyList {
 public:
  KeyList() = default;
  KeyList(Reader& reader, unsigned key_bits, size_t max_size);

  // The entries are sorted by their keys, which differ.
  template <class Entry>
  static void write(Writer& writer, const Vector<Entry>& entries, unsigned key_bits) {
    Vector<uint64_t> keys(entries.size(), writer.arena());
    std::transform(entries.begin(), entries.end(), keys.begin(), [](auto& e) { return e.key; });
    write_keys(writer, keys, key_bits);
  }

  size_t size() const { return size_; }
  std::optional<size_t> index_of(uint64_t key) const;

  template <class Visit>
  void for_each(Visit visit) const {
    const Bytes lows = lows_.load();
    size_t index = 0;
    uint64_t least = 0;
    for_first_ones(sizes_.load(), size_, [&](size_t one) {
      const uint64_t bucket = one - index;
      const uint64_t key = bucket << low_width_ | bits_at(lows, index * low_width_, low_width_);
      require(bucket < buckets_ && key >= least, "A list is out of order.");
      visit(key);
      least = key + 1;
      ++index;
    });
  }

 private:
  static constexpr size_t kBucketsPerSection = 256;

  KeyList(size_t size, unsigned key_bits);
  static void write_keys(Writer& writer, std::span<const uint64_t> keys, unsigned key_bits);
  size_t sections() const { return (buckets_ + kBucketsPerSection - 1) / kBucketsPerSection; }
  size_t keys_before(size_t section) const;

  size_t size_ = 0;
  size_t buckets_ = 0;
  unsigned low_width_ = 0;
  Region directory_;
  Region sizes_;
  Region lows_;
};

}  // namespace sketch
