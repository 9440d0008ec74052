#pragma once

namespace sketch::pg::settings {

extern bool enable_batch_scan;
extern bool enable_index_scan;
extern bool approximate_count_distinct;
extern int approximate_log2m;

void define();

}  // namespace sketch::pg::settings
