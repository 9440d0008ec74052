// The hints that name the functions of hll.

#include "pg/bridge/advice.h"

#include "core/foreign/postgresql_hll.h"

namespace sketch::pg {
namespace {

Error advise_on_log2m(const Error& error, const hll::TooCoarse& facts) {
  return error.with_hint("Build it with hll_add_agg(item, %u), or declare the column hll(%u).",
                         facts.wanted_log2m, facts.log2m);
}

Error advise_on_schemes(const Error& error, const hll::SchemesDiffer& facts) {
  return error.with_hint("To count items here for such a sketch, use hll_%s_agg() or hll_add().",
                         name_of(facts.foreign));
}

Error advise_on_hashing(const Error& error, const hll::NotHashedForExport& /*facts*/) {
  return error.with_hint(
      "Build it from items hashed with the hll_hash_* functions, or for those systems with "
      "hll_datasketches_agg() or hll_redis_agg().");
}

Error advise_on_folding(const Error& error, const hll::TooFineForExport& facts) {
  return error.with_hint("Fold it first, with a cast to hll(%u).", facts.most_log2m);
}

const AdviceOn kLog2mAdvice(advise_on_log2m);
const AdviceOn kSchemeAdvice(advise_on_schemes);
const AdviceOn kHashingAdvice(advise_on_hashing);
const AdviceOn kFoldingAdvice(advise_on_folding);

}  // namespace
}  // namespace sketch::pg
