#pragma once

#include "core/base/table.h"
#include "core/format/key_list.h"
#include "core/format/packed.h"

namespace sketch {

// Sorted keys, each with a count of at least 1.
class CountedList {
 public:
  CountedList() = default;
  CountedList(Reader& reader, unsigned key_bits, size_t max_size)
      : keys_(reader, key_bits, max_size), counts_(reader, keys_.size()) {}

  static void write(Writer& writer, const Vector<Counted>& sorted, unsigned key_bits) {
    KeyList::write(writer, sorted, key_bits);
    // Each count is stored less one, so that a list without repeats spends no bits on counts.
    Packed::write(writer, sorted, [](const Counted& entry) { return entry.count - 1; });
  }

  size_t size() const { return keys_.size(); }

  uint64_t count_at(size_t index) const { return index < size() ? counts_[index] + 1 : 0; }

  uint64_t count_of(uint64_t key) const { return count_at(keys_.index_of(key).value_or(size())); }

  template <class Visit>
  void for_each(Arena* scratch, Visit visit) const {
    const Vector<uint64_t> counts = counts_.unpack(scratch);
    keys_.for_each([visit, count = counts.data()](uint64_t key) mutable {
      visit(Counted{key, *count++ + 1});
    });
  }

  void load_into(Table<Counted>& table) const {
    table.reserve(size());
    for_each(table.arena(), [&](const Counted& entry) { table.append(entry); });
  }

 private:
  KeyList keys_;
  Packed counts_;
};

inline uint64_t count_of(const Table<Counted>& table, uint64_t key) {
  const Counted* entry = table.find(key);
  return entry != nullptr ? entry->count : 0;
}

}  // namespace sketch
