// Tells whether an item was seen, with Bloom's filter ("Space/Time Trade-offs in Hash Coding with
// Allowable Errors", 1970). An item sets k bits, and is taken to be there if all of them are set.
//
// We depart from the paper in two ways. An item's bits all lie in one block, as Putze, Sanders and
// Singler proposed, so a probe of a stored filter fetches only that block. And the bits follow from
// a fingerprint of the item, so a filter with few items is just a list of their fingerprints.
#pragma once

#include <optional>

#include "core/bloom/layout.h"
#include "core/filter/filter.h"

namespace sketch {

class Bloom : public Filter<Bloom, BloomParameters> {
 public:
  class View : public Header<BloomParameters> {
   public:
    View(const Header<BloomParameters>& header, Reader& reader);
    bool contains(uint64_t hash) const;

   private:
    friend Bloom;

    Fingerprints::View list_;
    Region bits_;
    bool intersected_ = false;
  };

  struct Load {
    double items;
    double error_rate;
  };

  Bloom(Arena* arena, const BloomParameters& parameters);
  Bloom(Arena* arena, const View& view);

  bool is_small() const { return words_.empty(); }
  bool is_intersected() const { return intersected_; }

  void add(Item item) {
    admit(item);
    add_key(parameters_.top_bits_of(item.hash));
  }

  void add_all(Family family, std::span<const uint64_t> hashes) {
    admit({family, 0});
    for (; is_small() && !hashes.empty(); hashes = hashes.subspan(1)) {
      add_key(parameters_.top_bits_of(hashes.front()));
    }
    const size_t waiting = batch_.size();
    batch_.resize(waiting + hashes.size());
    std::transform(
        hashes.begin(), hashes.end(), batch_.data() + waiting,
        [parameters = parameters_](uint64_t hash) { return parameters.top_bits_of(hash); });
    add_batch_if_due();
  }

  void merge(const Bloom& other);
  void resize(const BloomParameters& parameters);
  void intersect(const Bloom& other);
  void settle();

  bool contains(uint64_t hash) const { return holds(parameters_.top_bits_of(hash)); }
  // The same for a filter that has not been settled, which would take a pass over all of it.
  bool contains_so_far(uint64_t hash);
  // How many more different items are sure to fit.
  uint64_t sure_room() const;
  // Throws if this new item would not fit.
  void check_room_for(Item item) const;
  Load load() const;
  // There is no count after an intersection of dense filters, whose stray bits look like items.
  std::optional<double> cardinality() const;

  void write(Writer& writer) const;
  void verify() const;

 private:
  friend Filter;

  void add_key(uint64_t fingerprint, uint64_t /*copies*/ = 1) {
    if (is_small()) {
      return add_to_list(fingerprint, 1);
    }
    batch_.push_back(fingerprint);
    add_batch_if_due();
  }

  void add_batch_if_due() {
    if (batch_.size() >= std::max(kLeastBatch, words_.size() / 8)) {
      add_batch();
    }
  }

  bool holds(uint64_t fingerprint) const;
  void check_list() const;
  void begin_dense() { words_.assign(parameters_.words(), 0); }
  // Leaves a list of the fingerprints that are in `listed`, and that `other` holds.
  void keep_shared(const Fingerprints& listed, const Bloom& other);
  void check_bits();
  void add_batch();

  Vector<uint64_t> words_;
  Vector<uint64_t> batch_;
  // How many fingerprints have gone into the bits since their error rate was last checked.
  size_t unchecked_ = 0;
  bool intersected_ = false;
};

}  // namespace sketch
