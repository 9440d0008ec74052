#include "core/cms/parameters.h"

#include <cmath>
#include <numbers>

#include "core/format/bits.h"

namespace sketch {

CmsParameters::CmsParameters(double epsilon, double delta, int64_t k)
    : epsilon(epsilon), delta(delta), k(k) {
  check_range("epsilon", epsilon, 2e-7, 0.99);
  check_range("delta", delta, 1e-12, 0.99);
  check_range("k", static_cast<double>(k), 0, kMaxK);
  log2_width = width_of(static_cast<uint64_t>(std::ceil(std::numbers::e / epsilon)) - 1);
  depth = std::ceil(std::log(1 / delta));
  if (counters() * sizeof(uint64_t) >= kMaxSketchBytes) {
    throw Error(Fault::kTooLarge, "cms would exceed 256 MB")
        .with_detail(
            "With epsilon %.15g and delta %.15g it has %d rows of %zu counters, "
            "and the most in all is %zu.",
            epsilon, delta, depth, width(), kMaxSketchBytes / sizeof(uint64_t) - 1)
        .with_hint("Raise epsilon or delta.");
  }
}

CmsParameters::CmsParameters(Reader& reader)
    : epsilon(reader.real()),
      delta(reader.real()),
      k(reader.varint_in(0, kMaxK)),
      log2_width(reader.varint_in(1, 24)),
      depth(reader.varint_in(1, 28)) {}

CmsParameters CmsParameters::read(Reader& reader) { return CmsParameters(reader); }

void CmsParameters::verify() const {
  require(*this == CmsParameters(epsilon, delta, k),
          "Its layout does not fit its epsilon and delta.");
}

void CmsParameters::write(Writer& writer) const {
  writer.real(epsilon);
  writer.real(delta);
  writer.varint(k);
  writer.varint(log2_width);
  writer.varint(depth);
}

CmsParameters CmsParameters::common_with(const CmsParameters& other) const {
  return CmsParameters(std::max(epsilon, other.epsilon), std::max(delta, other.delta),
                       std::max(k, other.k));
}

}  // namespace sketch
