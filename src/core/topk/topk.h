// Finds the most frequent items, with the summary of Misra and Gries ("Finding Repeated Elements",
// 1982), merged as by Agarwal and others ("Mergeable Summaries", 2012).
//
// When the table is too full, the same amount is taken off every entry's excess and added to the
// floor, and entries with no excess left go. An absent item has then occurred at most `floor`
// times, and a listed one at least `observed` and at most `floor + excess` times. Every rise of the
// floor takes that much from more than `capacity` entries, so it stays below total / capacity.
//
// We depart from the papers in three ways. The table grows to several times its capacity before it
// is pruned, which makes pruning rare. Each entry also keeps the count observed since it was
// listed, which is exact for an item that was never dropped. And a sketch that was given no
// capacity stores as many entries as a later union may need.
#pragma once

#include "core/base/table.h"
#include "core/items/labels.h"
#include "core/items/weights.h"
#include "core/topk/parameters.h"

namespace sketch {

class Topk : public Summary<TopkParameters> {
 public:
  class View : public Header<TopkParameters> {
   public:
    View(const Header<TopkParameters>& header, Reader& reader);
    int64_t total() const { return total_.whole(); }

   private:
    friend Topk;

    Version counts_version_;
    Total total_;
    uint64_t rounding_;
    uint64_t floor_;
    Region entries_;
  };

  struct Ranked {
    Bytes label;
    CountBounds count;
    // Fewer than n other items can have occurred as often.
    bool guaranteed;
    // No item that the sketch has forgotten can have occurred more often.
    bool beats_forgotten;
  };

  Topk(Arena* arena, const TopkParameters& parameters);
  Topk(Arena* arena, const View& view);

  Arena* arena() const { return entries_.arena(); }
  // Nothing has been dropped, so every count is exact.
  bool is_small() const { return floor_ == 0; }
  bool has_multiplier() const { return total_.has_multiplier(); }
  Version version_needed() const { return std::max(counts_version(), Summary::version_needed()); }

  // label() is called only for an item that isn't listed.
  template <class GetLabel>
  void add(Item item, uint64_t weight, GetLabel label) {
    if (weight == 0) [[unlikely]] {
      check_item(item);
      return;
    }
    admit(item);
    if (!total_.has_room_for(weight)) [[unlikely]] {
      change_unit(total_.unit_for_sum({weight, {}}));
    }
    const uint64_t units = total_.units_of(weight);
    // The label may be refused, so the total changes only after it is in.
    count(item.hash, units, units, label);
    total_.units += units;
    if (has_multiplier()) [[unlikely]] {
      rounding_ = std::min(rounding_ + 1, Total::kMaxUnits);
    }
    prune_if_full();
  }

  void merge(const Topk& other);
  void lengthen_lists(const TopkParameters& other) { parameters_ = finer(parameters_, other); }
  void resize(const TopkParameters& parameters);
  void scale(double factor);
  void settle() {}

  int64_t total() const { return total_.whole(); }
  size_t size() const { return entries_.size(); }
  int64_t max_error() const { return total_.whole(floor_); }
  CountBounds bounds(uint64_t hash) const;
  // The best n, best first, of a sketch that came from stored bytes.
  Vector<Ranked> top(Arena* arena, size_t n) const;

  // Every item that may have more than this share of the total, best first. Those that certainly
  // have are guaranteed. Throws if a forgotten item may have.
  Vector<Ranked> above(Arena* arena, double share) const;

  // Calls visit(hash, label) for each listed item.
  template <class Visit>
  void for_each(Visit visit) const {
    entries_.for_each([&](const Entry& entry) { visit(entry.key, labels_[entry.label].bytes); });
  }
  bool lists(uint64_t hash) const { return entries_.find(hash) != nullptr; }

  void write(Writer& writer, Extent extent = Extent::kStored) const;
  void verify() const;

 private:
  struct Entry : Labels::Named {
    uint64_t observed;
    uint64_t excess;
  };

  template <class GetLabel>
  void count(uint64_t hash, uint64_t observed, uint64_t excess, GetLabel label) {
    Entry& entry = entries_.find_or_add(hash, [&] {
      return Entry{{hash, labels_.add(label())}, 0, 0};
    });
    entry.observed += observed;
    entry.excess += excess;
  }

  void prune_if_full() {
    // Long labels would fill their pool before the table is full.
    const bool labels_are_long = labels_.bytes() > Labels::kMaxBytes / 2 &&
                                 entries_.size() > size_t{2} * parameters_.capacity;
    if (entries_.size() > parameters_.working_size() || labels_are_long) [[unlikely]] {
      prune();
    }
  }

  // The earliest version that can express the counts.
  Version counts_version() const {
    return has_multiplier() || rounding_ > 0 ? Total::kMultiplierVersion : kFirstVersion;
  }

  static bool is_kept_before(const Entry& a, const Entry& b);
  size_t entries_needed(Vector<Entry> entries) const;
  size_t entries_to_write(const Vector<Entry>& entries, Extent extent) const;
  static bool is_better(const Entry& a, const Entry& b);
  Ranked ranked(const Entry& entry, bool guaranteed) const;
  [[noreturn]] void refuse_share(double share) const;
  void prune();
  void change_unit(Unit unit);
  void rescale(const Rescale& rescale);
  static Entry rescaled(Entry entry, const Rescale& rescale);
  uint64_t rounding_after(const Rescale& rescale) const;
  uint64_t doubt_about(uint64_t count) const;
  uint64_t raised_floor(uint64_t rise) const { return std::min(floor_ + rise, total_.units); }
  CountBounds bounds_of(uint64_t observed, uint64_t excess) const;

  Total total_;
  // The most by which rounding can have moved the difference between two counts, in units.
  uint64_t rounding_ = 0;
  uint64_t floor_ = 0;
  Table<Entry> entries_;
  Labels labels_;
};

}  // namespace sketch
