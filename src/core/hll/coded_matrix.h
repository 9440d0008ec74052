// A matrix as it is stored, close to its entropy of 4.7 bits for each register.
//
// The columns' counts come first: they are all that an estimate needs. Then a column is absent if
// it is all ones or all zeros, raw if it is near even, and otherwise the Rice-coded gaps between
// its minority bits.
#pragma once

#include "core/format/bytes.h"
#include "core/hll/matrix.h"

namespace sketch::hll {

class CodedMatrix {
 public:
  // Reads the counts, and nothing of the columns.
  CodedMatrix(Reader& reader, unsigned log2m);

  static void write(Writer& writer, const Matrix& matrix);

  const ColumnCounts& counts() const { return counts_; }

  // The matrix has the same number of registers. Columns that are full in it are not decoded.
  void merge_into(Matrix& matrix, Arena* scratch) const;

 private:
  unsigned columns_;
  ColumnCounts counts_{};
  ColumnCounts sizes_{};
  Region bytes_;
};

}  // namespace sketch::hll
