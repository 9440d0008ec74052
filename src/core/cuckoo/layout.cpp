#include "core/cuckoo/layout.h"

#include <cmath>

namespace sketch {

void CuckooLayout::choose_sizes() {
  // Buckets of four fill to about 95% before a short search stops finding room.
  constexpr double kLoad = 0.935;
  buckets = std::ceil(static_cast<double>(target.capacity) / (kBucketSlots * kLoad));
  do {
    ++fingerprint_bits;
  } while (rate_at_capacity() > target.error_rate);
  target.check_size(kKind, static_cast<double>(slots() * fingerprint_bits));
}

void CuckooLayout::read_sizes(Reader& reader) {
  fingerprint_bits = reader.varint_in(1, 34);
  buckets = reader.varint_in(1, kMaxSketchBytes);
  require(slots() >= target.capacity, "It has fewer slots than its capacity.");
  target.check_stored_size(static_cast<double>(bits()));
}

// An item that was never added matches a key if it has the same fingerprint, and starts in either
// of the key's buckets.
double CuckooLayout::error_rate_with(size_t keys) const {
  if (buckets == 0) {
    return std::ldexp(static_cast<double>(keys), -fingerprint_bits);
  }
  return 2 * static_cast<double>(keys) / buckets / static_cast<double>(fingerprints());
}

}  // namespace sketch
