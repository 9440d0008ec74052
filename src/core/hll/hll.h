// Counts different items with the bit matrix of Flajolet and Martin ("Probabilistic Counting
// Algorithms for Data Base Applications", 1985). A hash chooses a row, its trailing zeros choose a
// column, and that cell is set. HyperLogLog keeps only the highest cell of each row; we keep them
// all, which needs 2.5 times fewer rows for the same error.
//
// We depart from the paper in three ways. The estimate is by maximum likelihood (estimate.h). The
// stored matrix is compressed, as in Lang's CPC sketch (coded_matrix.h). And a small sketch is a
// list of coupons: the cells that its items would set in a matrix of 2^26 rows, where they hardly
// ever collide. It becomes the matrix once it has more coupons than an eighth of the rows.
#pragma once

#include <cmath>
#include <optional>

#include "core/base/table.h"
#include "core/hll/coded_matrix.h"
#include "core/hll/estimate.h"
#include "core/items/hash.h"
#include "core/sketch.h"

namespace sketch {

class HllParameters {
 public:
  static constexpr Kind kKind{'H', "hll", 2};

  // Leaves the size to the first item: postgresql-hll's hashes have a default of their own.
  HllParameters() = default;
  explicit HllParameters(int64_t log2m);

  static HllParameters read(Reader& reader, Version version);
  void verify() const {}
  void write(Writer& writer) const { writer.varint(log2m_); }

  bool is_chosen() const { return log2m_ != 0; }
  unsigned log2m() const { return is_chosen() ? log2m_ : kDefaultLog2m; }
  HllParameters chosen_for(Family family) const;
  // This limit is part of the format: a count must not depend on which release built the sketch.
  size_t small_limit() const { return std::max<size_t>((size_t{1} << log2m()) / 8, 16); }
  // Some twenty columns of the matrix, and as much again left over from the list.
  Footprint footprint() const { return {40, std::ldexp(5, static_cast<int>(log2m()))}; }

  // A size that is not yet chosen yields to any other.
  bool is_as_fine_as(HllParameters other) const { return log2m_ >= other.log2m_; }
  Error mismatch_with(HllParameters other) const;

  bool operator==(const HllParameters&) const = default;
  friend HllParameters finer(HllParameters a, HllParameters b) {
    return a.log2m_ > b.log2m_ ? a : b;
  }

 private:
  static constexpr unsigned kDefaultLog2m = 12;
  static constexpr unsigned kHashvalLog2m = 11;

  uint8_t log2m_ = 0;
};

class Hll : public Summary<HllParameters> {
 public:
  class View : public Header<HllParameters> {
   public:
    View(const Header<HllParameters>& header, Reader& reader);
    hll::Estimate estimate() const;

   private:
    friend Hll;

    hll::Resolution resolution_;
    std::optional<hll::CodedMatrix> matrix_;
    size_t coupons_ = 0;
    Region coupon_bytes_;
  };

  Hll(Arena* arena, HllParameters parameters);
  Hll(Arena* arena, const View& view);
  // A sketch of postgresql-hll's items, of which only the registers are known.
  Hll(hll::Matrix registers, uint8_t ceiling);

  Arena* arena() const { return coupons_.arena(); }
  unsigned log2m() const { return parameters_.log2m(); }
  bool is_small() const { return is_small_; }
  hll::Resolution resolution() const { return resolution_; }

  void add(const Item& item) {
    if (item.family != family_) [[unlikely]] {
      admit(item);
      parameters_ = parameters_.chosen_for(family_);
    }
    add_hash(item.hash);
  }

  void add_all(Family family, std::span<const uint64_t> hashes) {
    size_t next = 0;
    do {
      add({family, hashes[next++]});
    } while (is_small_ && next < hashes.size());
    matrix_.add_all(hashes.subspan(next));
  }

  void merge(const Hll& other);
  // Merges without a decoded copy, if both are matrices of one size.
  bool try_merge(const View& other, Arena* scratch);
  // Any sketch can change to fewer rows, but only a small one to more.
  void resize(HllParameters parameters);
  void settle();

  hll::Estimate estimate() const;
  // The sketch as a matrix. Only a small one can give more rows than its own.
  hll::Matrix as_matrix(Arena* arena, unsigned log2m) const;
  size_t coupons() const { return coupons_.size(); }
  // Keeps the coupons that the other has, or else those that it lacks. Both must be small.
  void keep_coupons(const Hll& other, bool shared);

  void write(Writer& writer) const;
  void verify() const;

 private:
  // A coupon has its column in the low bits, and its row above them.
  using Coupon = Keyed<uint32_t>;
  static constexpr unsigned kColumnBits = 6;

  static uint64_t hash_of(Coupon coupon) {
    return hll::hash_at(coupon.key >> kColumnBits, coupon.key % (1U << kColumnBits),
                        hll::kCouponLog2m);
  }

  void add_hash(uint64_t hash) {
    if (is_small_) {
      add_coupon(hash);
    } else {
      matrix_.add(hash);
    }
  }

  void add_coupon(uint64_t hash);
  void become_matrix();
  void read_coupons(Bytes bytes, size_t count);
  void write_coupons(Writer& writer) const;

  bool is_small_ = true;
  hll::Resolution resolution_;
  hll::Matrix matrix_;
  Table<Coupon> coupons_;
};

}  // namespace sketch
