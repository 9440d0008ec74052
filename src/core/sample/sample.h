// A uniform sample of distinct items: the k with the least hashes (Cohen and Kaplan, "Summarizing
// Data using Bottom-k Sketches", 2007).
//
// The least hash that has been left out is the threshold, and it only ever falls. So an item that
// is kept at the end was kept all along, in every part of a union, and its weight is exact.
//
// Items are stored in order of hash, so that a union can stop at its threshold.
#pragma once

#include <variant>

#include "core/base/table.h"
#include "core/items/weights.h"
#include "core/sample/integer_list.h"
#include "core/sample/parameters.h"
#include "core/sample/rate.h"
#include "core/sample/string_list.h"

namespace sketch {

class Sample : public Summary<SampleParameters> {
 public:
  class View : public Header<SampleParameters> {
   public:
    View(const Header<SampleParameters>& header, Reader& reader);

    sample::Rate rate() const { return rate_; }
    size_t size() const { return size_; }
    // How many of the kept items have at least this weight.
    size_t count_from(int64_t weight) const;

   private:
    friend Sample;
    using Items = std::variant<sample::StringList, sample::IntegerList>;

    // Calls visit(hash, weight, kept bytes) in order of hash, until it returns false.
    template <class Visit>
    void for_each(Arena* scratch, Visit visit) const {
      // These are copies, which the compiler needn't read again after each of the visitor's stores.
      const auto with_weight = [visit, weights = Packed::Cursor(weights_)](uint64_t hash,
                                                                           Bytes item) mutable {
        return visit(hash, weights.next(), item);
      };
      std::visit([&](const auto& items) { items.for_each(scratch, with_weight); }, items_);
    }

    sample::Rate rate_;
    size_t size_;
    Packed weights_;
    Items items_;
  };

  Sample(Arena* arena, SampleParameters parameters);
  Sample(Arena* arena, const View& view);

  Arena* arena() const { return entries_.arena(); }
  // Nothing has been left out, so every answer is exact.
  bool is_small() const { return rate_.keeps_all(); }
  sample::Rate rate() const { return rate_; }
  size_t size() const { return entries_.size(); }

  // kept() gives what kept_item.h asks for, and is called only for a new item of the sample. Equal
  // items must give equal bytes, or else the stored value would depend on which came first.
  template <class GetKept>
  [[gnu::always_inline]] void add(Item item, uint64_t weight, GetKept kept) {
    admit(item);
    if (rate_.keeps(item.hash)) {
      count(item.hash, weight, kept);
    }
  }

  void merge(const Sample& other);
  bool try_merge(const View& view, Arena* scratch);
  void resize(SampleParameters parameters);
  void settle();

  // Calls visit(label, weight) in order of hash, for a sample that came from stored bytes.
  template <class Visit>
  void for_each(Visit visit) const {
    Phrase buffer;
    entries_.for_each([&](const Entry& entry) {
      visit(sample::label_of(family_, items_[entry.label].bytes, buffer),
            static_cast<int64_t>(entry.weight));
    });
  }

  void write(Writer& writer) const;
  void verify() const;

 private:
  // A union of overlapping samples spends nearly all of its time in searches.
  static constexpr size_t kSlotsForAnEntry = 6;

  struct Entry : Labels::Named {
    uint64_t weight;
  };

  template <class GetKept>
  [[gnu::always_inline]] void count(uint64_t hash, uint64_t weight, GetKept kept) {
    if (Entry* entry = entries_.find(hash)) {
      add_weight(*entry, weight);
    } else {
      insert(hash, weight, kept());
    }
  }

  static void add_weight(Entry& entry, uint64_t weight) {
    if (entry.weight + weight > INT64_MAX) [[unlikely]] {
      refuse_sum("an item's total weight", entry.weight, weight);
    }
    entry.weight += weight;
  }

  void insert(uint64_t hash, uint64_t weight, const Label& kept);
  void coarsen_to(SampleParameters parameters, sample::Rate rate);

  sample::Rate rate_;
  // Until the sample is settled, it may have more than k entries, and some beyond its threshold.
  Table<Entry, kSlotsForAnEntry> entries_;
  Labels items_;
};

}  // namespace sketch
