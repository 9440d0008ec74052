// The counts of a count-min sketch: an exact list at first, and counter arrays past its limit.
#pragma once

#include <array>

#include "core/cms/parameters.h"
#include "core/format/counted_list.h"
#include "core/items/positions.h"
#include "core/items/weights.h"

namespace sketch::cms {

constexpr unsigned kKeyBits = 63;

constexpr uint64_t key_of(uint64_t hash) { return hash >> (64 - kKeyBits); }

struct Layout {
  explicit Layout(const CmsParameters& parameters)
      : log2_width(parameters.log2_width), depth(parameters.depth) {}

  size_t width() const { return size_t{1} << log2_width; }
  size_t counters() const { return width() * depth; }
  // At this length, the list takes about as many stored bytes as the counters would.
  size_t list_limit() const { return counters() / 32; }

  // The least of counter(index) over the key's counters, one in each counter array.
  template <class Counter>
  uint64_t least(uint64_t key, Counter counter) const {
    Positions positions(key);
    const size_t array_width = width();
    const unsigned bits = log2_width;
    uint64_t least = ~uint64_t{0};
    for (size_t start = 0, end = counters(); start < end; start += array_width) {
      least = std::min(least, counter(start + positions.next_bits(bits)));
    }
    return least;
  }

  bool operator==(const Layout&) const = default;

  uint8_t log2_width;
  uint8_t depth;
};

// The most by which a counter is too high, but for a chance of exp(-depth).
uint64_t max_error_of(Layout layout, const Total& total);

// The bounds of a key's count, for Counts or their view. The median error is kept in `typical`.
template <class Source>
CountBounds bounds_in(const Source& counts, uint64_t key, std::optional<uint64_t>& typical) {
  if (!typical) {
    // Small numbers are almost surely no item's keys, so their counts are collision noise alone.
    std::array<uint64_t, 255> noise{};
    for (size_t i = 0; i < noise.size() && counts.max_error() > 0; ++i) {
      noise[i] = counts.units(i);
    }
    auto* median = noise.begin() + noise.size() / 2;
    std::nth_element(noise.begin(), median, noise.end());
    typical = std::min(*median, counts.max_error());
  }
  const uint64_t units = counts.units(key);
  const auto less = [&](uint64_t error) {
    return counts.total().whole(units - std::min(units, error));
  };
  return {less(counts.max_error()), less(*typical), less(0)};
}

class Counts {
 public:
  class View {
   public:
    View(Reader& reader, Layout layout, Version version);
    const Total& total() const { return total_; }
    uint64_t units(uint64_t key) const;
    uint64_t max_error() const { return is_small_ ? 0 : max_error_of(layout_, total_); }

   private:
    friend Counts;

    Layout layout_;
    bool is_small_;
    Total total_;
    CountedList list_;
    Packed counters_;
  };

  Counts(Arena* arena, Layout layout)
      : layout_(layout), counters_(arena), batch_(arena), list_(arena) {}
  Counts(Arena* arena, const View& view);

  Arena* arena() const { return list_.arena(); }
  bool is_small() const { return counters_.empty(); }
  Layout layout() const { return layout_; }
  const Total& total() const { return total_; }
  bool has_none() const { return total_.units == 0 || (is_small() && list_.empty()); }

  // Returns the key's count, in units.
  uint64_t add_now(uint64_t key, uint64_t weight) { return add_units(key, add_to_total(weight)); }

  // The counters change in batches, whose cache misses overlap.
  void add(uint64_t key, uint64_t weight) {
    const uint64_t units = add_to_total(weight);
    if (is_small()) {
      add_to_list(key, units);
      return;
    }
    batch_.push_back({key, units});
    if (batch_.size() == kBatch) {
      settle();
    }
  }

  void add_each_once(std::span<const uint64_t> hashes);
  void settle();

  // Gives the key's count, which is never below the truth.
  uint64_t units(uint64_t key) const {
    return is_small() ? count_of(list_, key)
                      : layout_.least(key, [&](size_t index) { return counters_[index]; });
  }

  // Only a list can take a layout that is wider or deeper.
  void fold(Layout layout);
  // The other's layout is no smaller.
  void merge(const Counts& other);
  void subtract(const Counts& other);
  void rescale(const Rescale& rescale);

  // The listed counts, or else the counters, less what these keys account for.
  Vector<uint64_t> without(Arena* arena, const Vector<Counted>& known) const;

  uint64_t max_error() const { return is_small() ? 0 : max_error_of(layout_, total_); }
  double inner_product(Arena* scratch, const Counts& other) const;

  void write(Writer& writer, Version version) const;
  void verify() const;

 private:
  static constexpr size_t kBatch = 128;

  uint64_t add_to_total(uint64_t weight) {
    if (!total_.has_room_for(weight)) [[unlikely]] {
      change_unit(total_.unit_for_sum({weight, {}}));
    }
    const uint64_t units = total_.units_of(weight);
    total_.units += units;
    return units;
  }

  // Counts that were rounded can sum to a little over the total.
  uint64_t increase(uint64_t& count, uint64_t units) const {
    return count = std::min(count + units, total_.units);
  }

  uint64_t add_to_counters(uint64_t key, uint64_t units) {
    return layout_.least(key, [&](size_t index) { return increase(counters_[index], units); });
  }

  uint64_t add_units(uint64_t key, uint64_t units) {
    return is_small() ? add_to_list(key, units) : add_to_counters(key, units);
  }

  uint64_t add_to_list(uint64_t key, uint64_t units);
  void become_dense();
  void change_unit(Unit unit);
  template <class Update>
  void update_all(Update update);
  // These counts if they are already as asked, or else a copy in `spare` that is.
  const Counts& converted(Layout layout, Unit unit, bool dense, std::optional<Counts>& spare,
                          Arena* arena) const;

  Layout layout_;
  Total total_;
  Vector<uint64_t> counters_;
  Vector<Counted> batch_;
  Table<Counted> list_;
};

}  // namespace sketch::cms
