#include "core/topk/parameters.h"

namespace sketch {
namespace {

constexpr int64_t kMaxK = 100'000;
// This many short items take under 1 kB.
constexpr int64_t kLeastDefaultCapacity = 200;

}  // namespace

TopkParameters::TopkParameters(int64_t k, std::optional<int64_t> capacity)
    : TopkParameters(
          k,
          capacity.value_or(std::max(10 * std::clamp<int64_t>(k, 1, kMaxK), kLeastDefaultCapacity)),
          !capacity) {}

TopkParameters::TopkParameters(int64_t k, int64_t capacity, bool grows)
    : k(k), capacity(capacity), grows(grows) {
  check_range("k", static_cast<double>(k), 1, kMaxK);
  check_range("capacity", static_cast<double>(capacity), static_cast<double>(k), kMaxCapacity);
}

TopkParameters TopkParameters::read(Reader& reader, Version version) {
  const auto k = static_cast<int64_t>(reader.varint_in(1, kMaxK));
  return {k, static_cast<int64_t>(reader.varint_in(k, kMaxCapacity)), version == kGrowingVersion};
}

void TopkParameters::write(Writer& writer) const {
  writer.varint(k);
  writer.varint(capacity);
}

}  // namespace sketch
