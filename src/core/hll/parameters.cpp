#include "core/hll/parameters.h"

#include "core/hll/matrix.h"

namespace sketch {

HllParameters::HllParameters(int64_t log2m, hll::Scheme scheme) : log2m_(log2m), scheme_(scheme) {
  check_range("log2m", static_cast<double>(log2m), hll::kMinLog2m, hll::kMaxLog2m);
}

HllParameters HllParameters::read(Reader& reader, Version version) {
  const uint8_t both = reader.byte();
  if (both == 0 || version < kSchemeVersion) {
    return both == 0 ? HllParameters() : HllParameters(both);
  }
  const auto scheme = static_cast<hll::Scheme>(both >> kLog2mBits);
  require(scheme <= hll::Scheme::kRedis, "Its hash scheme is unknown.");
  const unsigned log2m = both % (1 << kLog2mBits);
  return log2m == 0 && version >= kUnsizedSchemeVersion ? HllParameters(scheme)
                                                        : HllParameters(log2m, scheme);
}

HllParameters HllParameters::chosen_for(Family family) const {
  return HllParameters(!is_chosen() && family == Family::kHashval ? kHashvalLog2m : log2m(),
                       scheme_);
}

void HllParameters::refuse_union_with(HllParameters other) const {
  refuse_sizes(kKind, phrase("log2m %u", log2m()), phrase("log2m %u", other.log2m()));
}

}  // namespace sketch
