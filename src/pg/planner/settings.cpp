#include "pg/planner/settings.h"

#include "core/hll/matrix.h"
#include "pg/bridge/server.h"

extern "C" {
#include <utils/guc.h>
#include <utils/plancache.h>
}

namespace sketch::pg::settings {

bool enable_batch_scan = true;
bool enable_index_scan = true;
bool enable_pushdown = true;
bool approximate_count_distinct = false;
int approximate_log2m = 14;
bool approximate_percentiles = false;

namespace {

// A cached plan would otherwise keep what the old value chose.
template <auto& kSetting, class Value>
void forget_plans(Value value, void* /*extra*/) {
  if (value != kSetting) {
    ResetPlanCache();
  }
}

}  // namespace

void define() {
  DefineCustomBoolVariable("sketch.enable_batch_scan",
                           "Lets sketch aggregates read a table a page at a time.", nullptr,
                           &enable_batch_scan, enable_batch_scan, PGC_USERSET, GUC_EXPLAIN, nullptr,
                           forget_plans<enable_batch_scan>, nullptr);
  DefineCustomBoolVariable("sketch.enable_index_scan",
                           "Lets a sketch index answer for the pages that it has summarized.",
                           nullptr, &enable_index_scan, enable_index_scan, PGC_USERSET, GUC_EXPLAIN,
                           nullptr, forget_plans<enable_index_scan>, nullptr);
  DefineCustomBoolVariable("sketch.enable_pushdown",
                           "Lets each shard of a table build its own part of a sketch.", nullptr,
                           &enable_pushdown, enable_pushdown, PGC_USERSET, GUC_EXPLAIN, nullptr,
                           forget_plans<enable_pushdown>, nullptr);
  DefineCustomBoolVariable(
      "sketch.approximate_count_distinct",
      "Answers count(DISTINCT x) with an estimate in a client's read-only queries.", nullptr,
      &approximate_count_distinct, approximate_count_distinct, PGC_USERSET, GUC_EXPLAIN, nullptr,
      forget_plans<approximate_count_distinct>, nullptr);
  DefineCustomIntVariable(
      "sketch.approximate_log2m", "Sets the size of the hll that stands in for count(DISTINCT).",
      nullptr, &approximate_log2m, approximate_log2m, hll::kMinLog2m, hll::kMaxLog2m, PGC_USERSET,
      GUC_EXPLAIN, nullptr, forget_plans<approximate_log2m>, nullptr);
  DefineCustomBoolVariable(
      "sketch.approximate_percentiles",
      "Answers percentile_cont and percentile_disc with estimates in a client's read-only queries.",
      nullptr, &approximate_percentiles, approximate_percentiles, PGC_USERSET, GUC_EXPLAIN, nullptr,
      forget_plans<approximate_percentiles>, nullptr);
#if PG_VERSION_NUM >= 150000
  MarkGUCPrefixReserved("sketch");
#else
  EmitWarningsOnPlaceholders("sketch");
#endif
}

}  // namespace sketch::pg::settings
