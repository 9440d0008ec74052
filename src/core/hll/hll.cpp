#include "core/hll/hll.h"

#include <utility>

#include "core/format/rice.h"

namespace sketch {
namespace {

using hll::Scheme;

enum Form : uint8_t { kCoupons, kMatrix, kHighestRanks };

constexpr size_t kCouponRegisters = size_t{1} << hll::kCouponLog2m;

}  // namespace

Hll::View::View(const Header<HllParameters>& header, Reader& reader) : Header(header) {
  require(parameters_.is_chosen(), "It has items but no size.");
  const uint64_t form = reader.varint_in(kCoupons, kHighestRanks);
  if (form == kCoupons) {
    coupons_ = reader.varint_in(1, std::min(parameters_.small_limit(), reader.remaining()));
    coupon_bytes_ = reader.rest();
    return;
  }
  if (form == kHighestRanks) {
    resolution_ = {true, static_cast<uint8_t>(reader.varint_in(0, 64))};
    require(resolution_.ceiling == 0 || resolution_.ceiling > parameters_.log2m(),
            "Its registers have no range.");
  }
  matrix_.emplace(reader, parameters_.log2m());
}

hll::Estimate Hll::View::estimate() const {
  return matrix_ ? hll::estimate_matrix(matrix_->counts(), parameters_.log2m(), resolution_)
                 : hll::estimate_coupons(coupons_);
}

Hll::Hll(Arena* arena, HllParameters parameters)
    : Summary(parameters), matrix_(arena, parameters.log2m()), coupons_(arena) {}

Hll::Hll(Arena* arena, const View& view) : Hll(arena, view.parameters()) {
  family_ = view.family();
  resolution_ = view.resolution_;
  is_small_ = !view.matrix_;
  if (view.matrix_) {
    view.matrix_->merge_into(matrix_, arena);
  } else {
    read_coupons(view.coupon_bytes_.load(), view.coupons_);
  }
}

Hll::Hll(hll::Matrix matrix, uint8_t ceiling, Scheme scheme)
    : Summary(HllParameters(matrix.log2m(), scheme), foreign_family(scheme)),
      is_small_(false),
      resolution_{true, ceiling},
      matrix_(std::move(matrix)),
      coupons_(matrix_.arena()) {}

const char* Hll::name_of_hashes(const Summary& sketch) {
  const Scheme scheme = sketch.parameters().scheme();
  if (sketch.empty() && scheme == Scheme::kOwn) {
    return nullptr;
  }
  return sketch.family() == Family::kHashval ? "postgresql-hll" : name_of(scheme);
}

void Hll::check_hashes_agree(const Summary& a, const Summary& b) {
  const Scheme first = a.parameters().scheme();
  const Scheme second = b.parameters().scheme();
  if (first != second && name_of_hashes(a) != nullptr && name_of_hashes(b) != nullptr) {
    throw Error(Fault::kWrongType, "cannot combine hll sketches of the %s and %s hash schemes",
                name_of_hashes(a), name_of_hashes(b))
        .with_detail("Their hashes differ, so an item in both would count twice.")
        .with_hint("Add the items to the sketch that came from the other system instead.")
        .with_facts(hll::SchemesDiffer{std::max(first, second)});
  }
}

void Hll::admit_first(Item item) {
  if (item.family != Family::kForeign) {
    check_hashes_agree(*this, Header(HllParameters(), item.family, kFirstVersion));
  }
  admit(item);
  parameters_ = parameters_.chosen_for(family_);
}

void Hll::add_coupon(uint64_t hash) {
  coupons_[(hash % kCouponRegisters) << kColumnBits | hll::column_of(hash, hll::kCouponLog2m)];
  if (coupons_.size() > parameters_.small_limit()) [[unlikely]] {
    become_matrix();
  }
}

void Hll::become_matrix() {
  matrix_ = as_matrix(arena(), log2m());
  coupons_.clear();
  is_small_ = false;
}

hll::Matrix Hll::as_matrix(Arena* arena, unsigned log2m) const {
  hll::Matrix matrix(arena, log2m);
  if (is_small_) {
    coupons_.for_each([&](Coupon coupon) { matrix.add(at_size(hash_of(coupon), log2m)); });
  } else {
    matrix.merge(matrix_, has_fixed_ranks());
  }
  return matrix;
}

void Hll::keep_coupons(const Hll& other, bool shared) {
  coupons_.retain(
      [&](Coupon each) { return (other.coupons_.find(each.key) != nullptr) == shared; });
}

void Hll::resize(HllParameters parameters) {
  if (!is_small_ && parameters.log2m() > log2m()) {
    throw Error(Fault::kBadParameter, "cannot raise log2m from %u to %u", log2m(),
                parameters.log2m())
        .with_detail("The sketch is no longer exact, and what it dropped can't be recovered.")
        .with_hint("Build it again from its items.")
        .with_facts(hll::TooCoarse{parameters.log2m(), log2m()});
  }
  const bool changes = parameters.log2m() != log2m();
  parameters_ = parameters.is_chosen() ? HllParameters(parameters.log2m(), scheme()) : parameters;
  if (is_small_ ? coupons_.size() > parameters.small_limit() : changes) {
    become_matrix();
  }
}

void Hll::merge(const Hll& other) {
  if (other.log2m() < log2m()) {
    resize(other.parameters_);
  }
  if (other.is_small_) {
    other.coupons_.for_each([&](Coupon coupon) { add_hash(hash_of(coupon)); });
    return;
  }
  if (is_small_) {
    become_matrix();
  }
  matrix_.merge(other.matrix_, has_fixed_ranks());
  resolution_ = coarser(resolution_, other.resolution_);
}

bool Hll::try_merge(const View& other, Arena* scratch) {
  if (is_small_ || !other.matrix_ || other.parameters() != parameters_) {
    return false;
  }
  other.matrix_->merge_into(matrix_, scratch);
  resolution_ = coarser(resolution_, other.resolution_);
  return true;
}

void Hll::settle() {
  if (resolution_.highest_rank_only) {
    matrix_.fill_downward(resolution_.columns(log2m()));
  }
}

hll::Estimate Hll::estimate() const {
  return is_small_ ? hll::estimate_coupons(coupons_.size())
                   : hll::estimate_matrix(matrix_.counts(), log2m(), resolution_);
}

void Hll::write(Writer& writer) const {
  if (is_small_) {
    writer.varint(kCoupons);
    write_coupons(writer);
    return;
  }
  writer.varint(resolution_.highest_rank_only ? kHighestRanks : kMatrix);
  if (resolution_.highest_rank_only) {
    writer.varint(resolution_.ceiling);
  }
  hll::CodedMatrix::write(writer, matrix_);
}

// Writes the gaps between registers, then the columns. Each column is half as likely as the one
// before, so unary is their shortest code.
void Hll::write_coupons(Writer& writer) const {
  Vector<uint64_t> sorted(coupons_.size(), writer.arena());
  std::transform(coupons_.begin(), coupons_.end(), sorted.begin(),
                 [](Coupon each) { return each.key; });
  if (!std::is_sorted(sorted.begin(), sorted.end())) {
    radix_sort(sorted, hll::kCouponLog2m + kColumnBits);
  }
  Vector<uint32_t> gaps(sorted.size(), writer.arena());
  Vector<uint32_t> columns(sorted.size(), writer.arena());
  uint32_t register_index = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    gaps[i] = (sorted[i] >> kColumnBits) - register_index;
    columns[i] = low_bits(sorted[i], kColumnBits);
    register_index += gaps[i];
  }
  writer.varint(sorted.size());
  write_rice(writer, gaps, rice_width(sorted.size(), kCouponRegisters));
  write_rice(writer, columns, 0);
}

void Hll::read_coupons(Bytes bytes, size_t count) {
  coupons_.reserve(count);
  const size_t gap_bytes = read_rice_sums(
      bytes, count, rice_width(count, kCouponRegisters), [&](size_t, uint32_t register_index) {
        require(register_index < kCouponRegisters, "A register is out of range.");
        coupons_.append({register_index << kColumnBits});
      });
  uint32_t previous = 0;
  read_rice_sums(bytes.subspan(gap_bytes), count, 0, [&](size_t index, uint32_t sum) {
    const uint32_t column = sum - std::exchange(previous, sum);
    require(column <= hll::top_column(hll::kCouponLog2m), "A rank is out of range.");
    coupons_.begin()[index].key |= column;
  });
}

void Hll::verify() const {
  require(!coupons_.has_repeated_key(), "It lists an item twice.");
  require((family_ == Family::kForeign) == (scheme() != Scheme::kOwn),
          "Its items do not suit its hash scheme.");
  require(!resolution_.highest_rank_only || family_ == foreign_family(scheme()),
          "Only other systems' items come as registers.");
  require(estimate().items > 0, "It has a family but no items.");
}

}  // namespace sketch
