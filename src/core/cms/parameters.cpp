#include "core/cms/parameters.h"

#include <cmath>
#include <numbers>

#include "core/base/power.h"
#include "core/format/bits.h"

namespace sketch {
namespace {

constexpr size_t kMaxCounters = kMaxSketchBytes / sizeof(uint64_t) - 1;

void check_promise(double epsilon, double delta) {
  check_range("epsilon", epsilon, 2e-7, 0.99,
              epsilon >= 1 ? "It is the error as a share of the total, and not a weight." : "");
  check_range("delta", delta, 1e-12, 0.99);
}

}  // namespace

CmsParameters::CmsParameters(double epsilon, double delta, int64_t k)
    : epsilon(epsilon), delta(delta), k(k) {
  check_promise(epsilon, delta);
  check_range("k", static_cast<double>(k), 0, kMaxK);
  log2_width = width_of(static_cast<uint64_t>(std::ceil(std::numbers::e / epsilon)) - 1);
  depth = std::ceil(std::log(1 / delta));
  if (counters() > kMaxCounters) {
    throw Error(Fault::kTooLarge, "cms would exceed 256 MB")
        .with_detail(
            "With epsilon %.15g and delta %.15g it has %d arrays of %zu counters, "
            "and the most in all is %zu.",
            epsilon, delta, depth, width(), kMaxCounters)
        .with_hint("Raise epsilon or delta.");
  }
}

CmsParameters::CmsParameters(Reader& reader)
    : epsilon(reader.real()),
      delta(reader.real()),
      k(reader.varint_in(0, kMaxK)),
      log2_width(reader.varint_in(1, 24)),
      depth(reader.varint_in(1, 28)) {
  require(counters() <= kMaxCounters, "Its layout is too large.");
}

CmsParameters CmsParameters::read(Reader& reader, Version /*version*/) {
  return CmsParameters(reader);
}

void CmsParameters::verify() const {
  check_promise(epsilon, delta);
  // A writer's logarithm may have been rounded the other way.
  constexpr double kRounding = 1 + 1e-9;
  require(static_cast<double>(width()) * epsilon * kRounding >= std::numbers::e &&
              power(std::numbers::e, depth) * delta * kRounding >= 1,
          "Its layout cannot keep its epsilon and delta.");
}

void CmsParameters::write(Writer& writer) const {
  writer.real(epsilon);
  writer.real(delta);
  writer.varint(k);
  writer.varint(log2_width);
  writer.varint(depth);
}

void CmsParameters::refuse_union_with(const CmsParameters& other) const {
  refuse_sizes(kKind, description(), other.description());
}

CmsParameters CmsParameters::common_with(const CmsParameters& other) const {
  CmsParameters common = *this;
  common.epsilon = std::max(epsilon, other.epsilon);
  common.delta = std::max(delta, other.delta);
  common.k = std::max(k, other.k);
  common.log2_width = std::min(log2_width, other.log2_width);
  common.depth = std::min(depth, other.depth);
  return common;
}

}  // namespace sketch
