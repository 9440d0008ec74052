// Values in version 1 of postgresql-hll's storage format.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

// The parameters that postgresql-hll takes after log2m. They matter only in an export, since it
// merges only values in which they are equal.
struct StorageOptions {
  int64_t regwidth = 5;
  int64_t expthresh = -1;
  int64_t sparseon = 1;

  void check() const;
};

// The facts of the errors for a sketch that can't be exported.
struct NotHashedForExport {};

struct TooFineForExport {
  unsigned most_log2m;
};

bool is_postgresql_hll(Bytes value);
Hll import_postgresql_hll(Arena* arena, Bytes value);
void export_postgresql_hll(Writer& writer, const Hll& sketch, const StorageOptions& options);

}  // namespace sketch::hll
