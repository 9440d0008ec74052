// Tells whether an item was seen and not removed, with the filter of Fan, Andersen, Kaminsky and
// Mitzenmacher ("Cuckoo Filter: Practically Better Than Bloom", 2014). An item's fingerprint lies
// in one of two buckets, and moves to the other when its slot is needed.
//
// We depart from the paper in three ways. The number of buckets need not be a power of two. A
// repeated item takes no further slot, but counts its copies. And keys start in a list, and any
// that later find no slot are kept beside the table. So the answers, and the point at which the
// filter is full, depend on the keys alone and never on their order.
#pragma once

#include "core/cuckoo/buckets.h"
#include "core/filter/filter.h"
#include "core/items/spellings.h"

namespace sketch {

class Cuckoo : public Filter<Cuckoo, CuckooParameters> {
 public:
  class View : public Header<CuckooParameters> {
   public:
    View(const Header<CuckooParameters>& header, Reader& reader);
    bool contains(uint64_t hash) const;
    uint64_t copies(uint64_t hash) const;

   private:
    friend Cuckoo;

    // The slot that has this place, if there is one.
    size_t find(const cuckoo::Place& place) const;

    uint64_t keys_;
    uint64_t total_;
    // Beside a table, this has the keys that found no slot.
    Fingerprints::View list_;
    Region table_;
    // The extra copies in the table, by slot.
    CountedList repeats_;
  };

  Cuckoo(Arena* arena, const CuckooParameters& parameters);
  Cuckoo(Arena* arena, const View& view);

  bool is_small() const { return !buckets_.exists(); }

  void add(Item item) {
    admit(item);
    count_in(1);
    enqueue(parameters_.place_of_hash(item.hash), 1);
  }

  void add_all(Family family, std::span<const uint64_t> hashes) {
    admit({family, 0});
    count_in(hashes.size());
    for (; is_small() && !hashes.empty(); hashes = hashes.subspan(1)) {
      enqueue(parameters_.place_of_hash(hashes.front()), 1);
    }
    const size_t waiting = batch_.size();
    batch_.resize(waiting + hashes.size());
    std::transform(hashes.begin(), hashes.end(), batch_.data() + waiting,
                   [parameters = parameters_](uint64_t hash) {
                     return Addition{parameters.place_of_hash(hash), 1};
                   });
    add_batch_if_due();
  }

  // Returns false if the filter has no copy of the item.
  bool remove(Item item);
  // One copy goes. Where the item has two spellings, the one with its padding is tried first.
  bool remove_either(const Spellings& spellings) {
    const auto& [item, other_hash] = spellings;
    return (other_hash && remove({item.family, *other_hash})) || remove(item);
  }
  void merge(const Cuckoo& other);
  void resize(const CuckooParameters& parameters);
  void settle();

  bool contains(uint64_t hash) const;
  uint64_t copies(uint64_t hash) const;
  // The same for a filter that has not been settled, which could take a pass over all of it.
  bool contains_so_far(uint64_t hash) { return copies_so_far(hash) > 0; }
  uint64_t copies_so_far(uint64_t hash);
  uint64_t sure_room() const { return parameters_.most_keys() - keys_; }
  void check_room_for(Item /*item*/) const { check_capacity(keys_ + 1); }
  uint64_t keys() const { return keys_; }
  uint64_t total() const { return total_; }

  void write(Writer& writer) const;
  void verify() const;

 private:
  friend Filter;

  static constexpr size_t kLargestBatch = 16384;

  struct Addition {
    cuckoo::Place place;
    uint64_t copies;
  };

  [[gnu::always_inline]] void enqueue(cuckoo::Place place, uint64_t copies) {
    if (is_small()) {
      return add_to_list(parameters_.key_of(place), copies);
    }
    batch_.push_back({place, copies});
    add_batch_if_due();
  }

  void add_key(uint64_t key, uint64_t copies) { enqueue(parameters_.place_of_key(key), copies); }

  void add_batch_if_due() {
    if (batch_.size() >= std::clamp<size_t>(keys_ / 64, kLeastBatch, kLargestBatch)) {
      add_batch();
    }
  }

  bool holds(const cuckoo::Place& place) const {
    if (is_small()) {
      return list_.contains(parameters_.key_of(place));
    }
    return homeless_copies(place) > 0 || buckets_.has(place);
  }

  uint64_t homeless_copies(const cuckoo::Place& place) const {
    return homeless_.empty() ? 0 : count_of(homeless_, parameters_.key_of(place));
  }

  template <class Visit>
  void for_each(Visit visit) const;
  void count_in(uint64_t copies);
  void check_capacity(uint64_t keys) const;
  void add_to_buckets(const cuckoo::Place& place, uint64_t copies);
  bool remove_from_buckets(const cuckoo::Place& place);
  size_t most_listed_while_filling() const;
  void check_list();
  void begin_dense();
  void add_batch();
  void take_smallest_form();
  void add_top_bits_of(const Cuckoo& other);

  cuckoo::Buckets buckets_;
  Vector<Addition> batch_;
  // Keys that found no slot. A removal leaves a count of 0 here until settle().
  Table<Counted> homeless_;
  uint64_t keys_ = 0;
  uint64_t total_ = 0;
  // True if keys were removed, or went into buckets before they had to.
  bool may_shrink_ = false;
};

}  // namespace sketch
