#pragma once

namespace sketch::pg::settings {

extern bool enable_batch_scan;
extern bool enable_index_scan;
extern bool enable_pushdown;
extern bool approximate_count_distinct;
extern int approximate_log2m;
extern bool approximate_percentiles;

inline bool approximate_anything() { return approximate_count_distinct || approximate_percentiles; }

void define();

}  // namespace sketch::pg::settings
