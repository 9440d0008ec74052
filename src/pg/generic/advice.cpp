// The hint for two sketches of different sizes.

#include "pg/bridge/advice.h"

#include "core/union.h"

namespace sketch::pg {
namespace {

Error advise_on_sizes(const Error& error, const SizesDiffer& facts) {
  return error.with_hint(
      "Build both with the same parameters, or convert one with %s_resize(). "
      "%s_union_agg() merges at the coarser size.",
      facts.type, facts.type);
}

const AdviceOn kSizeAdvice(advise_on_sizes);

}  // namespace
}  // namespace sketch::pg
