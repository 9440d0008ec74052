#include "core/foreign/postgresql_hll.h"

#include <utility>

#include "core/foreign/registers.h"
#include "core/format/bits.h"

namespace sketch::hll {
namespace {

enum Type : uint8_t { kUndefined = 0x10, kEmpty, kExplicit, kSparse, kFull };

constexpr unsigned kTheirMaxLog2m = 17;
constexpr uint8_t kSparseEnabled = 0x40;
constexpr uint8_t kAutomaticCutoff = 63;

// Their words are packed with the most significant bit first.
uint32_t word_at(Bytes bytes, size_t index, unsigned width) {
  const size_t offset = index * width;
  return __builtin_bswap64(window_at(bytes, offset / 8 * 8)) << offset % 8 >> (64 - width);
}

void write_words(Writer& writer, std::span<const uint32_t> words, unsigned width) {
  uint64_t pending = 0;
  unsigned filled = 0;
  for (const uint32_t word : words) {
    pending = pending << width | word;
    for (filled += width; filled >= 8; filled -= 8) {
      writer.byte(pending >> (filled - 8));
    }
  }
  if (filled > 0) {
    writer.byte(pending << (8 - filled));
  }
}

void read_full(RegisterImport& imported, Bytes words, unsigned regwidth) {
  require(words.size() == bytes_for(imported.registers() * regwidth),
          "It has the wrong number of registers.");
  for (size_t register_index = 0; register_index < imported.registers(); ++register_index) {
    imported.set(register_index, word_at(words, register_index, regwidth));
  }
}

void read_sparse(RegisterImport& imported, Bytes words, unsigned regwidth) {
  const unsigned width = std::countr_zero(imported.registers()) + regwidth;
  const size_t count = 8 * words.size() / width;
  require(bytes_for(count * width) == words.size(), "It ends within a register.");
  size_t next_register = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t word = word_at(words, i, width);
    // The padding can be as long as a word.
    if (word == 0 && i + 1 == count) {
      break;
    }
    require(word >> regwidth >= next_register, "Its registers are out of order.");
    imported.set(word >> regwidth, low_bits(word, regwidth));
    next_register = (word >> regwidth) + 1;
  }
}

Hll import_explicit(Arena* arena, HllParameters parameters, Region hashes) {
  require(hashes.size() % sizeof(uint64_t) == 0, "It ends within a hash.");
  Hll sketch(arena, parameters);
  int64_t previous = 0;
  for (size_t i = 0; i < hashes.size() / sizeof(uint64_t); ++i) {
    poll_at(i);
    const uint64_t hash = __builtin_bswap64(hashes.at<uint64_t>(i));
    require(i == 0 || static_cast<int64_t>(hash) > previous, "Its hashes are out of order.");
    previous = static_cast<int64_t>(hash);
    sketch.add_foreign(hash);
  }
  return sketch;
}

void check_exportable(const Hll& sketch, unsigned log2m, const StorageOptions& options) {
  options.check();
  check_range("regwidth", static_cast<double>(options.regwidth), 1, 7);
  if (!sketch.empty() && sketch.family() != Family::kHashval) {
    throw Error(Fault::kWrongType, "cannot export an hll of %s items to postgresql-hll",
                sketch::name_of(sketch.family()).data())
        .with_detail("Its hashes differ, so an item in both would count twice.")
        .with_facts(NotHashedForExport());
  }
  if (log2m > kTheirMaxLog2m) {
    throw Error(Fault::kBadParameter, "cannot export an hll with log2m %u to postgresql-hll", log2m)
        .with_facts(TooFineForExport{kTheirMaxLog2m});
  }
}

}  // namespace

void StorageOptions::check() const {
  check_range("regwidth", static_cast<double>(regwidth), 0, 7);
  check_range("expthresh", static_cast<double>(expthresh), -1, 8192);
  if (expthresh > 0 && !std::has_single_bit(static_cast<uint64_t>(expthresh))) {
    throw Error(Fault::kBadParameter, "expthresh must be -1, 0 or a power of two, not %d",
                static_cast<int>(expthresh));
  }
  check_range("sparseon", static_cast<double>(sparseon), 0, 1);
}

bool is_postgresql_hll(Bytes value) {
  return !value.empty() && value[0] >= kUndefined && value[0] <= kFull;
}

Hll import_postgresql_hll(Arena* arena, Bytes value) {
  Reader reader(value);
  const uint8_t type = reader.byte();
  require(type != kUndefined, "It is postgresql-hll's undefined value; store NULL instead.");
  const uint8_t sizes = reader.byte();
  const HllParameters parameters(sizes & 0x1f);
  const unsigned regwidth = (sizes >> 5) + 1;
  reader.byte();  // The cutoffs between its forms.

  if (type == kEmpty || type == kExplicit) {
    require(type == kExplicit || reader.remaining() == 0, "It is empty, yet has contents.");
    return import_explicit(arena, parameters, reader.rest());
  }
  RegisterImport imported(arena, parameters, (1U << regwidth) - 1);
  (type == kSparse ? read_sparse : read_full)(imported, reader.rest().load(), regwidth);
  return std::move(imported).finish();
}

// A small sketch keeps too little of each hash for their explicit form, so it goes as registers.
void export_postgresql_hll(Writer& writer, const Hll& sketch, const StorageOptions& options) {
  const unsigned log2m = sketch.parameters().chosen_for(Family::kHashval).log2m();
  check_exportable(sketch, log2m, options);
  const unsigned regwidth = options.regwidth;
  const Vector<uint8_t> ranks =
      sketch.as_matrix(writer.arena(), log2m).highest_ranks(writer.arena());
  Vector<uint32_t> full(ranks.size(), writer.arena());
  Vector<uint32_t> sparse(writer.arena());
  for (size_t register_index = 0; register_index < ranks.size(); ++register_index) {
    full[register_index] = std::min<unsigned>(ranks[register_index], (1U << regwidth) - 1);
    if (full[register_index] > 0) {
      sparse.push_back(register_index << regwidth | full[register_index]);
    }
  }
  // Their reader would take the padding after a word of under 8 bits for another word.
  const unsigned sparse_width = log2m + regwidth;
  const bool as_sparse = options.sparseon == 1 && sparse_width >= 8 &&
                         sparse.size() * sparse_width < full.size() * regwidth;
  const Type type = sketch.empty() ? kEmpty : as_sparse ? kSparse : kFull;

  writer.byte(type);
  writer.byte((regwidth - 1) << 5 | log2m);
  writer.byte((options.sparseon == 1 ? kSparseEnabled : 0) |
              (options.expthresh < 0 ? kAutomaticCutoff : width_of(options.expthresh)));
  if (type != kEmpty) {
    write_words(writer, as_sparse ? sparse : full, as_sparse ? sparse_width : regwidth);
  }
}

}  // namespace sketch::hll
