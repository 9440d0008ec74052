// Numbers below 2^63, in blocks that are each as wide as their largest. Any one can be read alone.
#pragma once

#include <span>

#include "core/format/bits.h"

namespace sketch {

class Packed {
 public:
  Packed() = default;
  Packed(Reader& reader, size_t size);

  static void write(Writer& writer, std::span<const uint64_t> values);

  // Writes field(entry) for each entry.
  template <class Entry, class Field>
  static void write(Writer& writer, const Vector<Entry>& entries, Field field) {
    Vector<uint64_t> values(entries.size(), writer.arena());
    std::transform(entries.begin(), entries.end(), values.begin(), field);
    write(writer, values);
  }

  uint64_t operator[](size_t index) const;
  Vector<uint64_t> unpack(Arena* arena) const;

 private:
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

}  // namespace sketch
