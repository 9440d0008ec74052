// The HLL of Apache DataSketches, which Spark and Druid write.
#pragma once

#include "core/hll/hll.h"

namespace sketch::hll {

// An item of no bytes has no hash, because DataSketches skips it.
std::optional<uint64_t> datasketches_hash(Bytes item);

// True for any kind of DataSketches sketch, and not only for its HLL.
bool is_datasketches(Bytes value);
Hll import_datasketches(Arena* arena, Bytes value);
void export_datasketches(Writer& writer, const Hll& sketch);

}  // namespace sketch::hll
