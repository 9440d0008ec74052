// The text of the items that a sketch lists.
#pragma once

#include <algorithm>
#include <span>

#include "core/format/bytes.h"
#include "core/items/family.h"

namespace sketch {

// Most listed items are soon dropped again. So an item is kept in the host's own form, and is
// turned into text only if it is still listed when the sketch is stored.
class LabelPrinter {
 public:
  // Replaces each with its text in UTF-8, which lasts until the sketch has been written.
  virtual void print(std::span<Bytes> items) const = 0;

 protected:
  ~LabelPrinter() = default;
};

struct Label {
  Bytes bytes;
  // Null if the bytes are the text. Otherwise it outlives the sketch.
  const LabelPrinter* printer = nullptr;
};

// The most that a stored item may borrow from others at one end. This bounds how much larger than
// its stored bytes a list of items can be.
constexpr size_t kMostSharedBytes = 255;

inline size_t shared_prefix(Bytes a, Bytes b) {
  a = a.first(std::min(a.size(), kMostSharedBytes));
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

void verify_label(Bytes text);

// The labels of one table's entries, end to end in the order of the entries.
class Labels {
 public:
  struct Handle {
    uint32_t offset;
    uint32_t size : 31;
    uint32_t is_printed : 1;
  };

  struct Named {
    uint64_t key;  // The item's hash.
    Handle label;
  };

  static constexpr size_t kMaxBytes = 4 * kMaxSketchBytes;

  explicit Labels(Arena* arena) : pool_(arena) {}

  size_t bytes() const { return pool_.size(); }

  Handle add(const Label& label) {
    const size_t offset = pool_.size();
    if (label.bytes.size() > pool_.capacity() - offset) [[unlikely]] {
      grow(label.bytes.size());
    }
    append(pool_, label.bytes);
    if (label.printer != nullptr) {
      printer_ = label.printer;
    }
    return {static_cast<uint32_t>(offset), static_cast<uint32_t>(label.bytes.size()),
            label.printer == nullptr};
  }

  Label operator[](Handle handle) const {
    return {Bytes(pool_).subspan(handle.offset, handle.size),
            handle.is_printed ? nullptr : printer_};
  }

  // Drops all labels but those of these entries.
  template <class Entries>
  void keep_only(Entries& entries) {
    size_t end = 0;
    for (Named& entry : entries) {
      if (entry.label.size > 0) {
        std::memmove(&pool_[end], &pool_[entry.label.offset], entry.label.size);
      }
      entry.label.offset = end;
      end += entry.label.size;
    }
    pool_.resize(end);
  }

  // The entries' labels, all printed.
  Vector<Bytes> texts_of(const Vector<Named>& entries) const;

  // Writes the entries' labels in order of their text, and returns the entries in that order.
  template <class Entry>
  Vector<Entry> write(Writer& writer, Family family, const Vector<Entry>& entries) const {
    Vector<Entry> sorted(writer.arena());
    sorted.reserve(entries.size());
    for (const size_t index :
         write_sorted(writer, family, {entries.begin(), entries.end(), writer.arena()})) {
      sorted.push_back(entries[index]);
    }
    return sorted;
  }

  Vector<Named> read(Reader& reader, Family family, size_t max_count);
  void verify() const { verify_label(pool_); }

 private:
  void grow(size_t more);
  Vector<uint32_t> write_sorted(Writer& writer, Family family, const Vector<Named>& entries) const;

  Vector<uint8_t> pool_;
  const LabelPrinter* printer_ = nullptr;
};

}  // namespace sketch
