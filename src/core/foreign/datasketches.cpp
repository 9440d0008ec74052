#include "core/foreign/datasketches.h"

#include "core/foreign/murmur.h"
#include "core/foreign/registers.h"

namespace sketch::hll {
namespace {

enum Mode : uint8_t { kList, kSet, kDense };
enum Width : uint8_t { kFourBits, kSixBits, kEightBits };
enum Flag : uint8_t { kIsEmpty = 4, kIsCompact = 8, kIsOutOfOrder = 16 };

constexpr uint8_t kHllFamily = 7;
constexpr uint32_t kSeed = 9001;
// A coupon of ours can hold no higher rank. Only one item in 2^38 has one.
constexpr unsigned kHighestRank = top_column(kCouponLog2m);
constexpr unsigned kListSlotsLog2 = 3;
// The length of the preamble in each mode, in words of four bytes.
constexpr std::array<uint8_t, 3> kPreambleWords = {2, 3, 10};

struct Preamble {
  Mode mode() const { return static_cast<Mode>(mode_and_width % 4); }
  Width width() const { return static_cast<Width>(mode_and_width / 4); }

  uint8_t words;
  uint8_t version;
  uint8_t family;
  uint8_t log2m;
  uint8_t slots_log2;
  uint8_t flags;
  uint8_t count_or_least;  // A list's coupons, or the least register.
  uint8_t mode_and_width;
};

// What follows the preamble of the dense mode.
struct DenseFields {
  double running_estimate;
  // The sums of 2^-rank, over the ranks below 32 and over the rest.
  std::array<double, 2> harmonic_sums;
  uint32_t least_registers;
  uint32_t exceptions;
};

// Names the kind of sketch that DataSketches numbers so. It gives null for an unknown number.
const char* kind_of(uint8_t family) {
  constexpr std::array<const char*, 22> kKinds = {nullptr,
                                                  "theta",
                                                  "theta",
                                                  "theta",
                                                  "theta union",
                                                  "theta intersection",
                                                  nullptr,
                                                  "HLL",
                                                  "quantiles",
                                                  "tuple",
                                                  "frequent items",
                                                  "reservoir",
                                                  "reservoir union",
                                                  "VarOpt",
                                                  "VarOpt union",
                                                  "KLL",
                                                  "CPC",
                                                  "REQ",
                                                  "count-min",
                                                  "EBPPS",
                                                  "t-digest",
                                                  "Bloom filter"};
  return family < kKinds.size() ? kKinds[family] : nullptr;
}

uint64_t hash_of(uint64_t register_index, unsigned rank) {
  return hash_at(low_bits(register_index, kCouponLog2m), std::min(rank, kHighestRank) - 1,
                 kCouponLog2m);
}

// Calls visit(register, rank) for each coupon in the rest of the value. It skips the free slots
// that DataSketches' updatable form has.
template <class Visit>
void read_coupons(Reader& reader, size_t count, Visit visit) {
  require(reader.remaining() % sizeof(uint32_t) == 0, "It ends within a coupon.");
  for (size_t slot = 0; reader.remaining() > 0; ++slot) {
    poll_at(slot);
    if (const auto coupon = reader.take(sizeof(uint32_t)).at<uint32_t>(0); coupon != 0) {
      require(count-- > 0, "It has more coupons than it says.");
      require(coupon >> kCouponLog2m > 0, "A coupon has no rank.");
      visit(low_bits(coupon, kCouponLog2m), coupon >> kCouponLog2m);
    }
  }
  require(count == 0, "It has fewer coupons than it says.");
}

Hll read_dense(Arena* arena, const Preamble& preamble, Reader& reader, HllParameters parameters) {
  constexpr unsigned kException = 15;
  const auto fields = reader.take(sizeof(DenseFields)).at<DenseFields>(0);
  const unsigned width = 4 + 2 * preamble.width();
  const bool has_base = preamble.width() == kFourBits;
  RegisterImport imported(arena, parameters, kHighestRank);
  const size_t registers = imported.registers();
  const Bytes packed =
      reader.take(registers * width / 8 + (preamble.width() == kSixBits ? 1 : 0)).load();
  size_t exceptions = 0;
  for (size_t register_index = 0; register_index < registers; ++register_index) {
    const unsigned stored = bits_at(packed, register_index * width, width);
    const unsigned rank = stored + (has_base ? preamble.count_or_least : 0);
    require(rank < 64 || (has_base && stored == kException), "A register is out of range.");
    exceptions += has_base && stored == kException ? 1 : 0;
    imported.set(register_index, rank);
  }
  require(exceptions == fields.exceptions, "It has the wrong number of exceptions.");
  require(has_base || reader.remaining() == 0, "It has the wrong number of registers.");
  read_coupons(reader, exceptions, [&](size_t register_index, unsigned rank) {
    require(
        register_index < registers && bits_at(packed, register_index * width, width) == kException,
        "It has an exception for an ordinary register.");
    imported.set(register_index, rank);
  });
  return std::move(imported).finish();
}

void write_preamble(Writer& writer, const Hll& sketch, Mode mode, unsigned slots_log2,
                    unsigned flags, size_t count) {
  writer.fixed(Preamble{kPreambleWords[mode], 1, kHllFamily, static_cast<uint8_t>(sketch.log2m()),
                        static_cast<uint8_t>(slots_log2), static_cast<uint8_t>(kIsCompact | flags),
                        static_cast<uint8_t>(count), static_cast<uint8_t>(4 * kEightBits + mode)});
}

// The order of the adds is unknown, so the reader is told to estimate from the registers.
void write_dense(Writer& writer, const Hll& sketch) {
  const Vector<uint8_t> ranks =
      sketch.as_matrix(writer.arena(), sketch.log2m()).highest_ranks(writer.arena());
  DenseFields fields{};
  for (const uint8_t rank : ranks) {
    fields.harmonic_sums[rank / 32] += std::ldexp(1, -rank);
    fields.least_registers += rank == 0 ? 1 : 0;
  }
  write_preamble(writer, sketch, kDense, 0, kIsOutOfOrder, 0);
  writer.fixed(fields);
  writer.bytes(ranks);
}

}  // namespace

std::optional<uint64_t> datasketches_hash(Bytes item) {
  const auto [first, second] = murmur3(item, kSeed);
  return item.empty() ? std::nullopt : std::optional(hash_of(first, 1 + std::countl_zero(second)));
}

bool is_datasketches(Bytes value) {
  // The top two bits of the first byte belong to theta's updatable form, and 0x40 starts our
  // letters.
  const bool has_short_preamble = !value.empty() && value[0] % 64 <= 10 && value[0] / 64 != 1;
  return has_short_preamble && value.size() >= sizeof(Preamble) && kind_of(value[2]) != nullptr;
}

Hll import_datasketches(Arena* arena, Bytes value) {
  Reader reader(value);
  const auto preamble = reader.take(sizeof(Preamble)).at<Preamble>(0);
  if (preamble.family != kHllFamily) {
    throw Error(Fault::kBadBytes, "invalid sketch value")
        .with_detail("It is a DataSketches %s sketch, and only their HLL can be read.",
                     kind_of(preamble.family));
  }
  require(preamble.version == 1, "It has an unknown version of DataSketches' format.");
  require(preamble.mode() <= kDense && preamble.width() <= kEightBits &&
              preamble.words == kPreambleWords[preamble.mode()],
          "Its mode is unknown.");
  const HllParameters parameters(preamble.log2m, Scheme::kDataSketches);
  if (preamble.mode() == kDense) {
    return read_dense(arena, preamble, reader, parameters);
  }
  const size_t count = preamble.mode() == kList ? preamble.count_or_least
                                                : reader.take(sizeof(uint32_t)).at<uint32_t>(0);
  Hll sketch(arena, parameters);
  read_coupons(reader, count, [&](uint64_t register_index, unsigned rank) {
    sketch.add_foreign(hash_of(register_index, rank));
  });
  return sketch;
}

// A list stays exact if their list or set can hold it. A set fills three quarters of its slots,
// and has at most an eighth as many as there are registers.
void export_datasketches(Writer& writer, const Hll& sketch) {
  constexpr unsigned kLeastSetSlotsLog2 = 5;
  const size_t count = sketch.coupons();
  const unsigned slots_log2 =
      std::max(width_of((4 * count + 2) / 3 - (count > 0 ? 1 : 0)), kLeastSetSlotsLog2);
  if (sketch.is_small() && count < 1U << kListSlotsLog2) {
    write_preamble(writer, sketch, kList, kListSlotsLog2, count == 0 ? kIsEmpty : 0, count);
  } else if (sketch.is_small() && slots_log2 + 3 <= sketch.log2m()) {
    write_preamble(writer, sketch, kSet, slots_log2, 0, 0);
    writer.fixed<uint32_t>(count);
  } else {
    return write_dense(writer, sketch);
  }
  sketch.for_each_coupon([&](uint32_t register_index, uint32_t column) {
    writer.fixed<uint32_t>((column + 1) << kCouponLog2m | register_index);
  });
}

}  // namespace sketch::hll
