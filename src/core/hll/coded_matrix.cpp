#include "core/hll/coded_matrix.h"

#include "core/base/vectorized.h"
#include "core/format/rice.h"

namespace sketch::hll {
namespace {

// How a column with so many ones is stored.
struct Coding {
  Coding(size_t ones, size_t registers)
      : minority(std::min(ones, registers - ones)), registers(registers), ones(ones) {}

  bool is_absent() const { return minority == 0; }
  // With over 30% of either bit, coding gaps would save under a ninth and be far slower to read.
  bool is_raw() const { return 10 * minority > 3 * registers; }
  bool lists_zeros() const { return minority < ones; }
  unsigned width() const { return rice_width(minority, registers); }

  size_t minority;
  size_t registers;
  size_t ones;
};

void write_gaps(Writer& writer, std::span<const uint64_t> column, uint64_t flip, Coding coding) {
  Vector<uint32_t> gaps(coding.minority, writer.arena());
  vectorized([&] {
    uint32_t* gap = gaps.data();
    size_t next_register = 0;
    for (size_t i = 0; i < column.size(); ++i) {
      for_each_one(column[i] ^ flip, [&](unsigned bit) {
        *gap++ = i * 64 + bit - next_register;
        next_register = i * 64 + bit + 1;
      });
    }
    write_rice(writer, gaps, coding.width());
  });
}

// Sets bits a byte at a time, because changes to one word would wait for each other. In a damaged
// value a register past the end wraps round, and validation then finds that the bytes differ.
void set_listed_bits(std::span<uint64_t> column, Bytes gaps, Coding coding) {
  auto* bytes = reinterpret_cast<uint8_t*>(column.data());
  read_rice_sums(gaps, coding.minority, coding.width(),
                 [bytes, last_register = coding.registers - 1](size_t listed, size_t unlisted) {
                   const size_t register_index = (listed + unlisted) & last_register;
                   bytes[register_index / 8] |= 1U << register_index % 8;
                 });
}

}  // namespace

CodedMatrix::CodedMatrix(Reader& reader, unsigned log2m) {
  const size_t registers = size_t{1} << log2m;
  const unsigned full = reader.varint_in(0, top_column(log2m) + 1);
  columns_ = reader.varint_in(std::max(full, 1U), top_column(log2m) + 1);
  std::fill_n(counts_.begin(), full, registers);
  size_t total = 0;
  for (unsigned j = full; j < columns_; ++j) {
    counts_[j] = reader.varint_in(0, registers);
    const Coding coding(counts_[j], registers);
    if (!coding.is_absent()) {
      sizes_[j] = coding.is_raw() ? registers / 8 : reader.varint_in(1, registers);
      total += sizes_[j];
    }
  }
  bytes_ = reader.take(total);
}

void CodedMatrix::write(Writer& writer, const Matrix& matrix) {
  const ColumnCounts counts = matrix.counts();
  unsigned columns = matrix.columns();
  while (columns > 0 && counts[columns - 1] == 0) {
    --columns;
  }
  unsigned full = 0;
  while (full < columns && counts[full] == matrix.registers()) {
    ++full;
  }
  writer.varint(full);
  writer.varint(columns);

  Writer coded(writer.arena());
  for (unsigned j = full; j < columns; ++j) {
    writer.varint(counts[j]);
    const Coding coding(counts[j], matrix.registers());
    if (coding.is_raw()) {
      coded.bytes(
          bytes_of(matrix.column(j).data(), matrix.column_words()).first(coding.registers / 8));
    } else if (!coding.is_absent()) {
      const size_t start = coded.written().size();
      write_gaps(coded, matrix.column(j), coding.lists_zeros() ? matrix.full_word() : 0, coding);
      writer.varint(coded.written().size() - start);
    }
  }
  writer.bytes(coded.written());
}

void CodedMatrix::merge_into(Matrix& matrix, Arena* scratch) const {
  matrix.extend_to(columns_);
  matrix.note_full_columns();
  const unsigned full = matrix.known_full_columns();
  const uint64_t full_word = matrix.full_word();
  Vector<uint64_t> zeros(scratch);
  Bytes rest = bytes_.load();
  vectorized([&] {
    for (unsigned j = 0; j < columns_; rest = rest.subspan(sizes_[j++])) {
      if (j < full || counts_[j] == 0) {
        continue;
      }
      const std::span<uint64_t> column = matrix.column(j);
      const Coding coding(counts_[j], matrix.registers());
      if (coding.is_absent()) {
        std::fill(column.begin(), column.end(), full_word);
      } else if (coding.is_raw()) {
        or_into(column, rest.first(sizes_[j]));
        column[0] |= window_at(rest.first(sizes_[j]), 0);  // It may be less than a word.
      } else if (coding.lists_zeros()) {
        zeros.assign(column.size(), 0);
        set_listed_bits(zeros, rest, coding);
        for (size_t i = 0; i < column.size(); ++i) {
          column[i] |= zeros[i] ^ full_word;
        }
      } else {
        set_listed_bits(column, rest, coding);
      }
    }
  });
}

}  // namespace sketch::hll
