// Counts different items with the bit matrix of Flajolet and Martin ("Probabilistic Counting
// Algorithms for Data Base Applications", 1985). A hash chooses a register, its trailing zeros
// choose a column, and that cell is set. HyperLogLog keeps only the highest cell of each register;
// we keep them all, which needs 2.5 times fewer registers for the same error.
//
// We depart from the paper in three ways. The estimate is by maximum likelihood (estimate.h). The
// stored matrix is compressed, as in Lang's CPC sketch (coded_matrix.h). And a small sketch is a
// list of coupons: the cells that its items would set in a matrix of 2^26 registers, where they
// hardly ever collide. It becomes the matrix once it has more coupons than an eighth of the
// registers.
#pragma once

#include <functional>
#include <optional>

#include "core/base/table.h"
#include "core/hll/coded_matrix.h"
#include "core/hll/estimate.h"
#include "core/hll/parameters.h"

namespace sketch {

namespace hll {

// The facts of an error for a size that the sketch has dropped too much to be given.
struct TooCoarse {
  unsigned wanted_log2m;
  unsigned log2m;
};

}  // namespace hll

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
  // A sketch of another system's items, of which only the highest ranks are known.
  Hll(hll::Matrix matrix, uint8_t ceiling, hll::Scheme scheme);

  Arena* arena() const { return coupons_.arena(); }
  unsigned log2m() const { return parameters_.log2m(); }
  bool is_small() const { return is_small_; }
  hll::Resolution resolution() const { return resolution_; }

  hll::Scheme scheme() const { return parameters_.scheme(); }
  bool needs_whole_items() const { return scheme() != hll::Scheme::kOwn; }

  // Names whose hashes a sketch has. It is null for an empty one of our own scheme, which can still
  // take those of postgresql-hll.
  static const char* name_of_hashes(const Summary& sketch);
  static void check_hashes_agree(const Summary& a, const Summary& b);
  bool has_valid_family() const { return family_ == Family::kForeign || is_valid(family_); }

  // Adds a hash that another system has made. In our own scheme, that system is postgresql-hll.
  void add_foreign(uint64_t hash) { add({foreign_family(scheme()), hash}); }

  void add(Item item) {
    if (item.family != family_) [[unlikely]] {
      admit_first(item);
    }
    add_hash(item.hash);
  }

  // Adds hash_of(key) for each key. The sketch must be of our own scheme.
  template <class Hash = std::identity>
  void add_all(Family family, std::span<const uint64_t> keys, Hash hash_of = {}) {
    size_t next = 0;
    do {
      add({family, hash_of(keys[next++])});
    } while (is_small_ && next < keys.size());
    matrix_.add_all(keys.subspan(next), hash_of);
  }

  void merge(const Hll& other);
  // Merges without a decoded copy, if both are matrices of one size.
  bool try_merge(const View& other, Arena* scratch);
  // Any sketch can change to fewer registers, but only a small one to more. Its scheme stays.
  void resize(HllParameters parameters);
  void settle();

  hll::Estimate estimate() const;
  // The sketch as a matrix. Only a small one can give more registers than its own.
  hll::Matrix as_matrix(Arena* arena, unsigned log2m) const;
  size_t coupons() const { return coupons_.size(); }
  // Calls visit(register, column) for each coupon, in order.
  template <class Visit>
  void for_each_coupon(Visit visit) const {
    for (const Coupon coupon : coupons_.sorted(arena())) {
      visit(coupon.key >> kColumnBits, low_bits(coupon.key, kColumnBits));
    }
  }
  // Keeps the coupons that the other has, or else those that it lacks. Both must be small.
  void keep_coupons(const Hll& other, bool shared);

  void write(Writer& writer) const;
  void verify() const;

 private:
  // A coupon has its column in the low bits, and its register above them.
  using Coupon = Keyed<uint32_t>;
  static constexpr unsigned kColumnBits = 6;

  static uint64_t hash_of(Coupon coupon) {
    return hll::hash_at(coupon.key >> kColumnBits, coupon.key % (1U << kColumnBits),
                        hll::kCouponLog2m);
  }

  // DataSketches takes an item's rank and its register from different bits, so the rank is the same
  // at every size. Its items come here as hashes that fall on the cells of their coupons.
  bool has_fixed_ranks() const { return scheme() == hll::Scheme::kDataSketches; }
  uint64_t at_size(uint64_t hash, unsigned log2m) const {
    return has_fixed_ranks() ? hash >> hll::kCouponLog2m << log2m | low_bits(hash, log2m) : hash;
  }

  void admit_first(Item item);

  void add_hash(uint64_t hash) {
    if (is_small_) {
      add_coupon(hash);
    } else {
      matrix_.add(at_size(hash, log2m()));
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
