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

  class Builder;

  // The entries are sorted by their keys, which differ.
  template <class Entry>
  static void write(Writer& writer, const Vector<Entry>& entries, unsigned key_bits);

  size_t size() const { return size_; }

  // Where a key is, or else where it belongs.
  struct Position {
    size_t index = 0;
    size_t bucket = 0;
    bool is_there = false;
  };

  Position find(uint64_t key) const;
  Position end() const { return {size_, buckets_, false}; }

  std::optional<size_t> index_of(uint64_t key) const {
    const Position position = find(key);
    return position.is_there ? std::optional(position.index) : std::nullopt;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    // These are copies, which the compiler needn't read again after each of the visitor's stores.
    for_first_ones(sizes_.load(), size_,
                   [visit, lows = lows_.load(), width = low_width_, buckets = buckets_,
                    index = size_t{0}, least = uint64_t{0}](size_t one) mutable {
                     const uint64_t bucket = one - index;
                     const uint64_t key =
                         bucket << width | (width > 0 ? bits_at(lows, index * width, width) : 0);
                     require(bucket < buckets && key >= least, "A list is out of order.");
                     visit(key);
                     least = key + 1;
                     ++index;
                   });
  }

 private:
  friend class KeyIndex;

  static constexpr size_t kBucketsPerSection = 256;

  KeyList(size_t size, unsigned key_bits);
  size_t sections() const { return (buckets_ + kBucketsPerSection - 1) / kBucketsPerSection; }
  size_t keys_before(size_t section) const;

  size_t size_ = 0;
  size_t buckets_ = 0;
  unsigned low_width_ = 0;
  Region directory_;
  Region sizes_;
  Region lows_;
};

// Makes a list from keys in ascending order, without keeping them as whole words.
class KeyList::Builder {
 public:
  // It takes at most `most` keys, and is quickest if it ends with about `expected`.
  Builder(Arena* arena, unsigned key_bits, size_t expected, size_t most);

  void put(uint64_t key) {
    const size_t one = size_ + (key >> shape_.low_width_);
    sizes_[one / 64] |= uint64_t{1} << one % 64;
    or_bits(lows_.data(), size_++ * shape_.low_width_, low_bits(key, shape_.low_width_));
  }

  // Appends a stretch of a list that has the expected size, by copying its bits.
  void splice(const KeyList& list, Position from, Position to);
  void finish(Writer& writer) const;

 private:
  static void or_bits(uint64_t* words, size_t offset, uint64_t bits) {
    words[offset / 64] |= bits << offset % 64;
    words[offset / 64 + 1] |= bits >> 1 >> (63 - offset % 64);
  }

  KeyList shape_;
  unsigned key_bits_;
  size_t size_ = 0;
  Vector<uint64_t> sizes_;
  Vector<uint64_t> lows_;
};

template <class Entry>
void KeyList::write(Writer& writer, const Vector<Entry>& entries, unsigned key_bits) {
  Builder builder(writer.arena(), key_bits, entries.size(), entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    poll_at(i);
    builder.put(entries[i].key);
  }
  builder.finish(writer);
}

}  // namespace sketch
