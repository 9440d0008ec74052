// Tells the value at any fraction of a distribution. Each value becomes a key that sorts as it
// does, the key's low bits are dropped, and what is left is counted. As few bits are dropped as
// leave at most `buckets` different keys, up to a limit that bounds the error.
//
// That is the bucket of Tene's HdrHistogram, with the collapse of UDDSketch (Epicoco and others,
// 2020). It needs no logarithm, and the bits to drop depend only on the set of values. So the bytes
// are the same on every machine and in any order.
//
// Ours also counts the rows of the values that are most likely to repeat: the least, the greatest,
// and every round number. Those counts are exact, so they don't depend on order either.
#pragma once

#include "core/base/vectorized.h"
#include "core/format/counted_list.h"
#include "core/quantiles/outline.h"
#include "core/quantiles/parameters.h"
#include "core/quantiles/round_number.h"

namespace sketch {

class Quantiles : public Summary<QuantilesParameters> {
 public:
  class View : public Header<QuantilesParameters> {
   public:
    View(const Header<QuantilesParameters>& header, Reader& reader);
    int64_t total() const { return static_cast<int64_t>(outline_.total); }

   private:
    friend Quantiles;

    // Calls visit(bucket) in ascending order.
    template <class Visit>
    void for_each(Arena* scratch, Visit visit) const;
    void read_repeats(Reader& reader);

    quantiles::Outline outline_;
    unsigned shared_zeros_ = 0;
    CountedList buckets_;
    uint64_t first_code_ = 0;
    Packed code_gaps_;
    Packed round_counts_;
  };

  Quantiles(Arena* arena, QuantilesParameters parameters)
      : Summary(parameters),
        buckets_(arena),
        round_numbers_(arena),
        window_(arena),
        code_window_(arena) {}
  Quantiles(Arena* arena, const View& view);

  Arena* arena() const { return buckets_.arena(); }
  bool is_small() const { return outline_.is_exact(); }
  Version version_needed() const;

  void add_value(double value, uint64_t weight) {
    if (weight == 0) [[unlikely]] {
      return;
    }
    count_in(weight);
    family_ = Family::kFloat;
    const uint64_t key = quantiles::key_of(value);
    if (key == quantiles::kZeroKey || !quantiles::is_finite(key)) [[unlikely]] {
      return add_special(key, weight);
    }
    outline_.offer_least(key, weight);
    outline_.offer_greatest(key, weight);
    outline_.has_fractions = outline_.has_fractions || value != std::trunc(value);
    count_if_round(value, weight);
    if (!window().count(key >> outline_.dropped_bits, weight)) {
      count_in_table(key >> outline_.dropped_bits, weight);
      tidy_if_due();
    }
  }

  void merge(const Quantiles& other);
  bool try_merge(const View& other, Arena* scratch);
  void resize(QuantilesParameters parameters);
  void settle();

  int64_t total() const { return static_cast<int64_t>(outline_.total); }
  const quantiles::Outline& outline() const { return outline_; }
  const Table<Counted>& buckets() const { return buckets_; }
  // The whole keys of the extremes and round numbers, in order, with their counts.
  Vector<Counted> known_values(Arena* scratch) const;
  // The most by which the two ends of a bucket differ, as a share of the one nearer to zero.
  double relative_error() const;

  void write(Writer& writer) const;
  void verify() const;

 private:
  void count_in(uint64_t weight) {
    if (weight > INT64_MAX - outline_.total) [[unlikely]] {
      refuse_total();
    }
    outline_.total += weight;
  }

  void count_if_round(double value, uint64_t count) {
    if (quantiles::may_be_round(value) && !is_small()) {
      count_round(value, count);
    }
  }

  struct Window {
    // Returns false if the key is outside.
    bool count(uint64_t key, uint64_t more) const {
      const bool is_within = key - start < counts.size();
      if (is_within) [[likely]] {
        counts[key - start] += more;
      }
      return is_within;
    }

    std::span<uint64_t> counts;
    uint64_t start;
  };

  Window window() { return {window_, window_start_}; }

  void count_in_table(uint64_t key, uint64_t count) {
    buckets_[key].count += count;
    ++searches_;
  }

  // Gives a function that takes in a bucket of another sketch, less so many bits.
  auto bucket_merger(unsigned bits) {
    return [this, bits, window = window()](const Counted& each) {
      if (!window.count(each.key >> bits, each.count)) {
        count_in_table(each.key >> bits, each.count);
      }
    };
  }

  // Tidying sorts all the buckets, so it waits until many adds can share that cost.
  void tidy_if_due() {
    const size_t usual = std::max<size_t>(parameters_.buckets, settled_size_);
    if (buckets_.size() > 2 * usual || searches_ > 16 * usual) [[unlikely]] {
      tidy();
    }
  }

  [[noreturn, gnu::cold]] static void refuse_total();
  void add_special(uint64_t key, uint64_t weight);
  void count_round(double value, uint64_t count);
  void take_parameters(QuantilesParameters parameters);
  void take_round_numbers(const View& other, Arena* scratch);
  Vector<Counted> listed_round_numbers(Arena* scratch) const;
  void write_repeats(Writer& writer) const;
  // Takes in the outline of another sketch, and returns how many more bits its buckets must lose.
  unsigned merge_outline(const quantiles::Outline& other, QuantilesParameters parameters);
  void tidy();
  void close_window();
  void coarsen();
  void drop_bits(const Vector<Counted>& sorted, unsigned bits);

  quantiles::Outline outline_;
  Table<Counted> buckets_;
  // They go by their whole keys. An exact sketch needs none, since its buckets are its values.
  Table<Counted> round_numbers_;
  // In a busy sketch, counts for the keys around the middle wait here, where they need no search.
  Vector<uint64_t> window_;
  uint64_t window_start_ = 0;
  // The same for the round numbers of stored values, which then needn't be worked out from their
  // codes each time.
  Vector<uint64_t> code_window_;
  uint64_t code_window_start_ = 0;
  size_t searches_ = 0;
  size_t settled_size_ = 0;
};

template <class Visit>
void Quantiles::View::for_each(Arena* scratch, Visit visit) const {
  vectorized([&] {
    buckets_.for_each(scratch, [visit, first = outline_.first_bucket(),
                                zeros = shared_zeros_](const Counted& each) {
      visit(Counted{first + (each.key << zeros), each.count});
    });
  });
}

}  // namespace sketch
