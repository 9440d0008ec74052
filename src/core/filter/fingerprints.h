// The list form of a filter.
#pragma once

#include "core/base/table.h"
#include "core/format/counted_list.h"
#include "core/format/key_index.h"

namespace sketch {

// A set or multiset of keys that stays in its stored coding, at two or three bytes a key.
//
// Changes wait in a batch, which is sorted and merged in once it is as long as a short list, or
// half as long as a long one. A few changes are spliced in by copying the bits between them, so one
// add to a stored list decodes none of it.
class Fingerprints {
 public:
  // With kCountedApart, the stored keys are followed by the index and extra copies of each key that
  // has any. That is the shorter coding where few do.
  enum Repeats : uint8_t { kIgnored, kCounted, kCountedApart };

  // A stored list, which is searched where it lies.
  class View {
   public:
    // A view is empty until this is called.
    void open(Reader& reader, unsigned key_bits, Repeats repeats, size_t max_size);

    bool contains(uint64_t key) const { return keys_.index_of(key).has_value(); }
    uint64_t copies(uint64_t key) const;

   private:
    friend Fingerprints;

    KeyList keys_;
    // The keys, and their extra copies unless those stand apart.
    Region coded_;
    std::optional<Packed> extra_copies_;
    std::optional<CountedList> repeats_apart_;
  };

  Fingerprints(Arena* arena, unsigned key_bits, Repeats repeats)
      : coded_(arena),
        added_(arena),
        changed_(arena),
        index_(arena),
        key_bits_(key_bits),
        repeats_(repeats) {}

  // The list must be empty so far.
  void load(const View& view);
  void clear() { *this = Fingerprints(arena(), key_bits_, repeats_); }

  Arena* arena() const { return changed_.arena(); }

  void add(uint64_t key) { added_.push_back(key); }

  void add(uint64_t key, uint64_t copies) {
    if (copies == 1) {
      add(key);
    } else {
      changed_[key].count += copies;
    }
  }

  // Counts the waiting changes too, without the cost of settling.
  uint64_t copies_so_far(uint64_t key);
  // Takes one copy away, if there is one.
  bool remove(uint64_t key);
  size_t waiting() const { return added_.size() + changed_.size(); }
  bool is_due() const { return waiting() >= batch_size(); }
  void settle();

  // The functions below see the list as it was when it last settled.

  size_t size() const { return size_; }
  bool contains(uint64_t key) const { return size_ > 0 && index().contains(coded_, key); }
  uint64_t copies(uint64_t key) const;

  // Calls visit(key, copies) in ascending order.
  template <class Visit>
  void for_each(Visit visit) const {
    const Parts list = parts();
    if (list.extra_copies.is_all_zeros()) {
      list.keys.for_each([&](uint64_t key) { visit(key, uint64_t{1}); });
    } else {
      Packed::Cursor extra_copies(list.extra_copies);
      list.keys.for_each([&](uint64_t key) { visit(key, 1 + extra_copies.next()); });
    }
  }

  void write(Writer& writer) const;
  // Refuses bytes that are not the one coding of their keys.
  void verify() const;

 private:
  struct Parts {
    KeyList keys;
    Packed extra_copies;
  };

  class Output;

  size_t batch_size() const {
    constexpr size_t kLargestAsLong = size_t{1} << 19;
    return std::max(size_ / 2, std::clamp<size_t>(size_, 64, kLargestAsLong));
  }
  bool counts_repeats() const { return repeats_ != kIgnored; }
  Parts parts() const;
  void load_with_repeats_apart(Bytes keys, const CountedList& repeats);
  void write_with_repeats_apart(Writer& writer) const;

  // The list must not be empty.
  const KeyIndex& index() const {
    if (!index_.exists()) [[unlikely]] {
      build_index();
    }
    return index_;
  }
  [[gnu::noinline]] void build_index() const;

  template <class Change>
  void apply(const Vector<Change>& sorted);
  template <class Change>
  void merge_into(Output& output, const Vector<Change>& sorted) const;
  template <class Change>
  void splice_into(Output& output, const Vector<Change>& sorted) const;

  Vector<uint8_t> coded_;
  Vector<uint64_t> added_;
  // Every change other than adding one copy waits here. A removal is a count that has wrapped round
  // below zero.
  Table<Counted> changed_;
  mutable KeyIndex index_;
  size_t size_ = 0;
  uint8_t key_bits_;
  Repeats repeats_;
};

}  // namespace sketch
