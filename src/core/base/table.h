#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "core/base/memory.h"
#include "core/base/sorting.h"
#include "core/base/wide.h"

namespace sketch {

template <class Key>
struct Keyed {
  Key key;
};

struct Counted {
  uint64_t key;
  uint64_t count;
};

// Entries with different keys, in order of arrival. The hash index over them is built at the
// first search that needs one, so a tiny table, or one that is only passed through, has none.
// More slots take more memory, and make a search likelier to end at its first.
template <class Entry, size_t kSlotsForAnEntry = 3>
class Table {
 public:
  using Key = decltype(Entry::key);

  explicit Table(Arena* arena) : entries_(arena), index_(arena) {}

  Arena* arena() const { return entries_.get_allocator().arena(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  const Entry* find(Key key) const {
    if (size() <= kScanLimit) {
      const auto found = std::find_if(begin(), end(), [&](auto& each) { return each.key == key; });
      return found == end() ? nullptr : &*found;
    }
    const uint32_t number = slot_of(key);
    return number == 0 ? nullptr : &entries_[number - 1];
  }

  Entry* find(Key key) { return const_cast<Entry*>(std::as_const(*this).find(key)); }

  // The entry with this key. If there is none, make() gives it.
  template <class Make>
  Entry& find_or_add(Key key, Make make) {
    if (size() <= kScanLimit) {
      Entry* found = find(key);
      return found != nullptr ? *found : append(make());
    }
    uint32_t& number = slot_of(key);
    if (number != 0) {
      return entries_[number - 1];
    }
    entries_.push_back(make());
    number = size();
    if (size() > index_.size() / 2) [[unlikely]] {
      index_.clear();
    }
    return entries_.back();
  }

  // A new entry is zero but for its key.
  Entry& operator[](Key key) {
    return find_or_add(key, [key] {
      Entry entry{};
      entry.key = key;
      return entry;
    });
  }

  // Unless it is inlined, GCC finds that the call has no effect and drops it.
  [[gnu::always_inline]] void prefetch(Key key) const {
    if (!index_.empty()) {
      __builtin_prefetch(&index_[scatter(key) & (index_.size() - 1)]);
    }
  }

  void reserve(size_t count) { entries_.reserve(count); }

  // The entry's key must be new.
  Entry& append(const Entry& entry) {
    if (entries_.capacity() == 0) {
      entries_.reserve(std::max<size_t>(kFirstBytes / sizeof(Entry), 1));
    }
    index_.clear();
    return entries_.emplace_back(entry);
  }

  // Keeps, in order, the entries for which keep(entry) is true. It may change all but their keys.
  template <class Keep>
  void retain(Keep keep) {
    size_t kept = 0;
    for (size_t i = 0; i < size(); ++i) {
      poll_at(i);
      const bool stays = keep(entries_[i]);
      entries_[kept] = entries_[i];
      kept += stays ? 1 : 0;
    }
    entries_.resize(kept);
    index_.clear();
  }

  // Calls visit(entry) for each, polling on the way.
  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0; i < size(); ++i) {
      poll_at(i);
      visit(entries_[i]);
    }
  }

  // Gives back the memory of entries that have gone.
  void shrink() {
    Vector<Entry>(entries_).swap(entries_);
    discard(index_);
  }

  void clear() {
    entries_.clear();
    shrink();
  }

  // The entries in order of key. Those that came from a stored value are in order already.
  Vector<Entry> sorted(Arena* scratch) const {
    const auto by_key = [](const Entry& a, const Entry& b) { return a.key < b.key; };
    const auto first_unsorted = std::is_sorted_until(begin(), end(), by_key);
    Vector<Entry> rest(first_unsorted, end(), scratch);
    sort(rest, by_key);
    Vector<Entry> all(size(), scratch);
    std::merge(begin(), first_unsorted, rest.begin(), rest.end(), all.begin(), by_key);
    return all;
  }

  bool has_repeated_key() const {
    return std::any_of(begin(), end(), [&](const Entry& each) { return find(each.key) != &each; });
  }

 private:
  static constexpr size_t kScanLimit = 16;
  static constexpr size_t kFirstBytes = 64;

  static size_t scatter(Key key) {
    // The hash is mixed with an address, which differs between runs, so nobody can choose keys that
    // all collide.
    const auto secret = reinterpret_cast<uintptr_t>(&kScanLimit);
    const uint128 product = uint128{key ^ secret} * 0x9e3779b97f4a7c15;
    return static_cast<size_t>(product ^ (product >> 64));
  }

  // Where the key's entry number is, or belongs. Numbers start at 1.
  uint32_t& slot_of(Key key) const {
    if (index_.empty()) [[unlikely]] {
      build_index();
    }
    return search(index_, key);
  }

  uint32_t& search(Vector<uint32_t>& index, Key key) const {
    const size_t mask = index.size() - 1;
    size_t slot = scatter(key) & mask;
    while (index[slot] != 0 && entries_[index[slot] - 1].key != key) {
      slot = (slot + 1) & mask;
    }
    return index[slot];
  }

  [[gnu::noinline]] void build_index() const {
    // A table that has been pruned will fill again, so the index never shrinks.
    const size_t slots =
        std::max(std::bit_ceil(kSlotsForAnEntry * size()), std::bit_floor(index_.capacity()));
    // The table has no index until this one is whole, since a cancel may end the loop.
    Vector<uint32_t> index = std::move(index_);
    index.assign(slots, 0);
    for (size_t i = 0; i < size(); ++i) {
      poll_at(i);
      search(index, entries_[i].key) = i + 1;
    }
    index_ = std::move(index);
  }

  Vector<Entry> entries_;
  mutable Vector<uint32_t> index_;
};

}  // namespace sketch
