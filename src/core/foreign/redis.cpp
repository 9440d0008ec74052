#include "core/foreign/redis.h"

#include "core/foreign/murmur.h"
#include "core/foreign/registers.h"

namespace sketch::hll {
namespace {

constexpr std::string_view kMagic = "HYLL";
constexpr size_t kRegisters = size_t{1} << kRedisLog2m;
constexpr unsigned kRegisterBits = 6;
constexpr size_t kDenseBytes = kRegisters * kRegisterBits / 8;
// The top bit of the cached count, which makes Redis count again.
constexpr uint64_t kStale = uint64_t{1} << 63;

enum Encoding : uint32_t { kDenseEncoding, kSparseEncoding };

// The sparse encoding is runs of equal registers. A run's first bits tell its kind.
constexpr uint8_t kRunOfRanks = 0x80;
constexpr uint8_t kLongRunOfZeros = 0x40;
constexpr size_t kMostRanksInARun = 4;
constexpr size_t kMostZerosInAShortRun = 64;
constexpr unsigned kHighestSparseRank = 32;
// Past this, Redis by default turns to the dense encoding.
constexpr size_t kMostSparseBytes = 3000;

void read_runs(RegisterImport& imported, Reader& reader) {
  size_t register_index = 0;
  while (reader.remaining() > 0) {
    const uint8_t code = reader.byte();
    const unsigned rank = code >= kRunOfRanks ? 1 + low_bits(code >> 2, 5) : 0;
    const size_t length = 1 + (code >= kRunOfRanks       ? low_bits(code, 2)
                               : code >= kLongRunOfZeros ? low_bits(code, 6) << 8 | reader.byte()
                                                         : code);
    require(length <= kRegisters - register_index, "It has the wrong number of registers.");
    for (size_t i = 0; i < length && rank > 0; ++i) {
      imported.set(register_index + i, rank);
    }
    register_index += length;
  }
  require(register_index == kRegisters, "It has the wrong number of registers.");
}

// Returns false if the registers do not suit the sparse encoding.
bool write_runs(Writer& writer, Bytes ranks) {
  for (size_t register_index = 0, length = 0; register_index < kRegisters;
       register_index += length) {
    const uint8_t rank = ranks[register_index];
    const size_t most =
        std::min(rank > 0 ? kMostRanksInARun : kRegisters, kRegisters - register_index);
    for (length = 1; length < most && ranks[register_index + length] == rank;) {
      ++length;
    }
    if (rank > kHighestSparseRank) {
      return false;
    }
    if (rank == 0 && length > kMostZerosInAShortRun) {
      writer.byte(kLongRunOfZeros | (length - 1) >> 8);
    }
    writer.byte(rank > 0 ? kRunOfRanks | (rank - 1) << 2 | (length - 1) : length - 1);
  }
  return writer.written().size() <= kMostSparseBytes;
}

}  // namespace

uint64_t redis_hash(Bytes item) { return murmur2(item, 0xadc83b19); }

bool is_redis(Bytes value) { return text_of(value).starts_with(kMagic); }

Hll import_redis(Arena* arena, Bytes value) {
  Reader reader(value);
  reader.take(kMagic.size());
  const auto encoding = reader.take(sizeof(Encoding)).at<uint32_t>(0);
  require(encoding <= kSparseEncoding, "Its encoding is unknown.");
  reader.take(sizeof kStale);
  RegisterImport imported(arena, HllParameters(kRedisLog2m, Scheme::kRedis), UINT8_MAX);
  if (encoding == kSparseEncoding) {
    read_runs(imported, reader);
  } else {
    require(reader.remaining() == kDenseBytes, "It has the wrong number of registers.");
    const Bytes packed = reader.rest().load();
    for (size_t register_index = 0; register_index < kRegisters; ++register_index) {
      const unsigned rank = bits_at(packed, register_index * kRegisterBits, kRegisterBits);
      require(rank <= top_column(kRedisLog2m) + 1, "A register is out of range.");
      imported.set(register_index, rank);
    }
  }
  return std::move(imported).finish();
}

void export_redis(Writer& writer, const Hll& sketch) {
  if (!sketch.is_small() && sketch.log2m() < kRedisLog2m) {
    throw Error(Fault::kBadParameter, "cannot export an hll with log2m %u to Redis", sketch.log2m())
        .with_detail("Redis needs a log2m of %u, and this sketch has been folded.", kRedisLog2m);
  }
  const Vector<uint8_t> ranks =
      sketch.as_matrix(writer.arena(), kRedisLog2m).highest_ranks(writer.arena());
  Writer runs(writer.arena());
  const bool is_sparse = write_runs(runs, ranks);
  writer.bytes(bytes_of(kMagic));
  writer.fixed(is_sparse ? kSparseEncoding : kDenseEncoding);
  writer.fixed(kStale);
  if (is_sparse) {
    return writer.bytes(runs.written());
  }
  BitWriter bits(writer);
  for (const uint8_t rank : ranks) {
    bits.put(rank, kRegisterBits);
  }
  bits.finish();
}

}  // namespace sketch::hll
