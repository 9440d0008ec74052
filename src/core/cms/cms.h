// Tells how often an item was seen, with the count-min sketch of Cormode and Muthukrishnan ("An
// Improved Data Stream Summary", 2005). An item adds its weight to one counter in each counter
// array, and the least of those counters is its frequency.
//
// We depart from the paper in two ways. A sketch with few items is an exact list. And widths are
// powers of two, so a sketch folds to any smaller one. Updates stay plain sums: conservative ones
// would err less, but they depend on order and cannot be subtracted.
#pragma once

#include <optional>

#include "core/cms/counts.h"
#include "core/items/labels.h"

namespace sketch {

namespace cms {

// Marks the error for listing the items of a sketch that keeps none.
struct NoCandidates {};

}  // namespace cms

class Cms : public Summary<CmsParameters> {
 public:
  class View : public Header<CmsParameters> {
   public:
    View(const Header<CmsParameters>& header, Reader& reader)
        : Header(header),
          counts_(reader, cms::Layout(parameters_), version()),
          candidates_(reader.rest()) {}

    int64_t total() const { return counts_.total().whole(); }
    int64_t frequency(uint64_t hash) const {
      return counts_.total().whole(counts_.units(cms::key_of(hash)));
    }
    CountBounds bounds(uint64_t hash) const {
      return cms::bounds_in(counts_, cms::key_of(hash), typical_error_);
    }

   private:
    friend Cms;

    cms::Counts::View counts_;
    Region candidates_;
    mutable std::optional<uint64_t> typical_error_;
  };

  struct Ranked {
    // An item that is no candidate has no label.
    std::optional<Bytes> label;
    int64_t frequency;
  };

  Cms(Arena* arena, const CmsParameters& parameters);
  Cms(Arena* arena, const View& view);

  Arena* arena() const { return counts_.arena(); }
  bool is_small() const { return counts_.is_small(); }
  bool has_multiplier() const { return counts_.total().has_multiplier(); }
  Version version_needed() const {
    return has_multiplier() ? Total::kMultiplierVersion : Summary::version_needed();
  }

  // label() is called only for a new candidate.
  template <class GetLabel>
  void add(Item item, uint64_t weight, GetLabel label) {
    if (weight == 0) [[unlikely]] {
      check_item(item);
      return;
    }
    admit(item);
    typical_error_.reset();
    if (parameters_.k == 0) {
      counts_.add(cms::key_of(item.hash), weight);
    } else if (const uint64_t units = counts_.add_now(cms::key_of(item.hash), weight);
               counts_.total().whole(units) >= bar_) {
      nominate(item.hash, label);
      prune_if_full();
    }
  }

  bool needs_whole_items() const { return parameters_.k > 0; }

  void add_all(Family family, std::span<const uint64_t> hashes) {
    admit({family, 0});
    typical_error_.reset();
    counts_.add_each_once(hashes);
  }

  void merge(const Cms& other);
  void lengthen_lists(const CmsParameters& other) {
    parameters_.k = std::max(parameters_.k, other.k);
  }
  void resize(const CmsParameters& parameters);
  void subtract(const Cms& other);
  void scale(double factor);
  void settle() { counts_.settle(); }

  int64_t total() const { return counts_.total().whole(); }
  int64_t max_error() const { return counts_.total().whole(counts_.max_error()); }
  size_t candidates() const { return candidates_.size(); }
  int64_t frequency(uint64_t hash) const { return counts_.total().whole(units_of(hash)); }
  CountBounds bounds(uint64_t hash) const {
    return cms::bounds_in(counts_, cms::key_of(hash), typical_error_);
  }
  double inner_product(Arena* scratch, const Cms& other) const;
  // The best n items, best first, of a sketch that came from stored bytes.
  Vector<Ranked> top(Arena* arena, size_t n) const;

  void write(Writer& writer) const;
  void verify() const;

 private:
  struct Candidate : Labels::Named {
    uint64_t units;
  };

  template <class GetLabel>
  void nominate(uint64_t hash, GetLabel label) {
    candidates_.find_or_add(hash, [&] { return Labels::Named{hash, labels_.add(label())}; });
  }

  void prune_if_full() {
    if (candidates_.size() > 2 * parameters_.candidates()) [[unlikely]] {
      prune();
    }
  }

  uint64_t units_of(uint64_t hash) const { return counts_.units(cms::key_of(hash)); }
  Vector<Candidate> estimated_candidates(Arena* arena) const;
  void prune();
  void after_decrease();

  cms::Counts counts_;
  // Up to twice as many as are stored, so that the cost of choosing among them is shared.
  Table<Labels::Named> candidates_;
  Labels labels_;
  // An item counted less often than this would not stay a candidate.
  int64_t bar_ = 0;
  mutable std::optional<uint64_t> typical_error_;
};

}  // namespace sketch
