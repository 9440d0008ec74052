// Numbers below 2^63, in blocks that are each as wide as their largest. Any one can be read alone.
#pragma once

#include <array>
#include <span>

#include "core/format/bits.h"

namespace sketch {

class Packed {
 public:
  Packed() = default;
  Packed(Reader& reader, size_t size);

  class Builder;
  class Cursor;

  static void write(Writer& writer, std::span<const uint64_t> values);

  // Writes field(entry) for each entry.
  template <class Entry, class Field>
  static void write(Writer& writer, const Vector<Entry>& entries, Field field) {
    Vector<uint64_t> values(entries.size(), writer.arena());
    for (size_t i = 0; i < entries.size(); ++i) {
      poll_at(i);
      values[i] = field(entries[i]);
    }
    write(writer, values);
  }

  uint64_t operator[](size_t index) const;
  Vector<uint64_t> unpack(Arena* arena) const;
  bool is_all_zeros() const { return values_.size() == 0; }

 private:
  static constexpr size_t kBlockSize = 32;
  static constexpr size_t kBlocksPerSection = 64;

  struct Block {
    size_t offset;  // In bits.
    unsigned width;
  };

  Block locate(size_t block) const;

  size_t size_ = 0;
  Region directory_;
  Region widths_;
  Region values_;
};

// Packs numbers as they come.
class Packed::Builder {
 public:
  explicit Builder(Arena* arena) : widths_(arena), values_(arena), bits_(values_) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  void put(uint64_t value) {
    block_[filled_++] = value;
    if (filled_ == kBlockSize) {
      put_block(block_);
      filled_ = 0;
    }
  }

  size_t size() const { return widths_.size() * kBlockSize + filled_; }
  void put_zeros_until(size_t size);
  // It must not be called while put() has a block half filled. Only the last block may be short.
  void put_block(std::span<const uint64_t> block);
  void finish(Writer& writer);

 private:
  std::array<uint64_t, kBlockSize> block_{};
  size_t filled_ = 0;
  Vector<uint8_t> widths_;
  Writer values_;
  BitWriter bits_;
};

// Reads the numbers in order, and zeros after them.
class Packed::Cursor {
 public:
  explicit Cursor(const Packed& packed)
      : widths_(packed.widths_.load()), bits_(packed.values_.load()) {}

  uint64_t next() {
    const unsigned width = width_at(index_++);
    offset_ += width;
    return bits_at(bits_, offset_ - width, width);
  }

  // Reads `count` numbers, and calls visit(index, number) for those above 0. It counts from the
  // first that it reads, and steps over a block of zeros at once.
  template <class Visit>
  void for_each_nonzero(size_t count, Visit visit) {
    for (const size_t first = index_, end = first + count; index_ < end;) {
      if (width_at(index_) == 0) {
        index_ = std::min((index_ / kBlockSize + 1) * kBlockSize, end);
      } else if (const uint64_t number = next(); number > 0) {
        visit(index_ - 1 - first, number);
      }
    }
  }

 private:
  unsigned width_at(size_t index) const {
    return index / kBlockSize < widths_.size() ? widths_[index / kBlockSize] % 64 : 0;
  }

  Bytes widths_;
  Bytes bits_;
  size_t index_ = 0;
  size_t offset_ = 0;
};

}  // namespace sketch
