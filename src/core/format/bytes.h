// Reading and writing stored bytes. Every read is checked against the end of the value.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "core/base/error.h"
#include "core/base/memory.h"

namespace sketch {

static_assert(std::endian::native == std::endian::little && sizeof(size_t) == 8,
              "sketch needs a 64-bit little-endian machine");

using Bytes = std::span<const uint8_t>;

// A value's text takes twice its bytes, which still fits PostgreSQL's 1 GB, so every value can be
// dumped.
constexpr size_t kMaxSketchBytes = size_t{256} << 20;

template <class T>
Bytes bytes_of(const T* first, size_t count) {
  return {reinterpret_cast<const uint8_t*>(first), count * sizeof(T)};
}

template <class T>
Bytes object_bytes(const T& object) {
  return bytes_of(&object, 1);
}

inline Bytes bytes_of(std::string_view text) { return bytes_of(text.data(), text.size()); }

inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// memcpy, but defined for no bytes at a null address.
inline void copy_bytes(Bytes from, void* to) {
  if (!from.empty()) {
    std::memcpy(to, from.data(), from.size());
  }
}

inline void append(Vector<uint8_t>& to, Bytes bytes) {
  const size_t start = to.size();
  to.resize(start + bytes.size());
  copy_bytes(bytes, to.data() + start);
}

template <class T>
T load_as(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// A value that is not in memory, but can be read in slices.
class Slicer {
 public:
  virtual Bytes slice(size_t offset, size_t size) const = 0;

 protected:
  ~Slicer() = default;
};

// A stretch of a value. Nothing is fetched until load(), so a probe pays only for what it reads.
class Region {
 public:
  Region() = default;
  Region(Bytes bytes) : memory_(bytes.data()), size_(bytes.size()) {}
  Region(const Slicer& slicer, size_t size) : slicer_(&slicer), size_(size) {}

  size_t size() const { return size_; }
  bool in_memory() const { return slicer_ == nullptr; }

  Region part(size_t offset, size_t size) const {
    require(offset <= size_ && size <= size_ - offset, "The value ends too soon.");
    Region part = *this;
    part.offset_ += offset;
    part.size_ = size;
    return part;
  }

  Bytes load() const {
    return in_memory() ? Bytes(memory_ + offset_, size_) : slicer_->slice(offset_, size_);
  }

  // Element `index` of an array of T.
  template <class T>
  T at(size_t index) const {
    return load_as<T>(part(index * sizeof(T), sizeof(T)).load().data());
  }

 private:
  const uint8_t* memory_ = nullptr;
  const Slicer* slicer_ = nullptr;
  size_t offset_ = 0;
  size_t size_ = 0;
};

class Reader {
 public:
  explicit Reader(Region value)
      : value_(value), ahead_(value.in_memory() ? value.load() : Bytes()) {}

  size_t remaining() const { return value_.size() - position_; }
  Region rest() const { return value_.part(position_, remaining()); }

  uint8_t byte() {
    if (ahead_.empty()) [[unlikely]] {
      read_ahead();
    }
    const uint8_t first = ahead_.front();
    ahead_ = ahead_.subspan(1);
    ++position_;
    return first;
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint64_t next = byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    refuse_bytes("A number is too long.");
  }

  uint64_t varint_in(uint64_t low, uint64_t high) {
    const uint64_t value = varint();
    require(value >= low && value <= high, "A size or count is out of range.");
    return value;
  }

  double real() { return take(sizeof(double)).at<double>(0); }

  // Gives all that has been read since rest() returned `start`.
  Region since(const Region& start) const { return start.part(0, start.size() - remaining()); }

  Region take(size_t size) {
    const bool at_hand = size <= ahead_.size();
    const Region taken = at_hand ? Region(ahead_.first(size)) : value_.part(position_, size);
    ahead_ = at_hand ? ahead_.subspan(size) : Bytes();
    position_ += size;
    return taken;
  }

 private:
  void read_ahead();

  Region value_;
  size_t position_ = 0;
  Bytes ahead_;  // What has been fetched from position_ on.
};

class Writer {
 public:
  explicit Writer(Arena* arena) : output_(arena) { output_.reserve(kInitialBytes); }

  // An encoder also takes its temporary memory from here.
  Arena* arena() const { return output_.get_allocator().arena(); }
  Bytes written() const { return output_; }
  Vector<uint8_t> take() && { return std::move(output_); }

  void bytes(Bytes bytes) {
    if (bytes.size() > output_.capacity() - output_.size()) [[unlikely]] {
      grow(bytes.size());
    }
    append(output_, bytes);
  }

  template <class T>
  void fixed(T value) {
    bytes(object_bytes(value));
  }

  void byte(uint8_t value) { fixed(value); }
  void real(double value) { fixed(value); }
  void varint(uint64_t value);

 private:
  static constexpr size_t kInitialBytes = 128;

  void grow(size_t more);

  Vector<uint8_t> output_;
};

}  // namespace sketch
