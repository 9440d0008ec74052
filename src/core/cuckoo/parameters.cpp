#include "core/cuckoo/parameters.h"

#include <cmath>

namespace sketch {

CuckooParameters::CuckooParameters(double capacity, double error_rate)
    : FilterParameters(FilterTarget::checked(capacity, error_rate)) {
  if (target.is_unlimited()) {
    fingerprint_bits = target.unlimited_key_bits();
    return;
  }
  // Buckets of four fill to about 95% before a short search stops finding room.
  constexpr double kLoad = 0.935;
  buckets = std::ceil(static_cast<double>(target.capacity) / (kBucketSlots * kLoad));
  do {
    ++fingerprint_bits;
  } while (error_rate_with(target.capacity) > error_rate);
  target.check_size(kKind, static_cast<double>(slots() * fingerprint_bits));
}

CuckooParameters CuckooParameters::read(Reader& reader, Version version) {
  CuckooParameters parameters(FilterTarget::read(reader, version));
  if (parameters.target.is_unlimited()) {
    parameters.fingerprint_bits = reader.varint_in(1, 63);
    return parameters;
  }
  parameters.fingerprint_bits = reader.varint_in(1, 34);
  parameters.buckets = reader.varint_in(1, kMaxSketchBytes);
  require(parameters.slots() >= parameters.target.capacity,
          "It has fewer slots than its capacity.");
  parameters.target.check_stored_size(8 * static_cast<double>(parameters.table_bytes()));
  return parameters;
}

void CuckooParameters::verify() const {
  if (target.is_unlimited()) {
    return target.verify_unlimited(fingerprint_bits);
  }
  target.verify_rate(error_rate_with(target.capacity));
}

void CuckooParameters::write(Writer& writer) const {
  target.write(writer);
  writer.varint(fingerprint_bits);
  if (!target.is_unlimited()) {
    writer.varint(buckets);
  }
}

size_t CuckooParameters::list_limit() const {
  // A tiny table often can't place its items.
  constexpr size_t kLeast = 64;
  return std::max(target.list_limit(8 * table_bytes()), kLeast);
}

// A stranger matches a key if it has the same fingerprint and starts in either of the key's
// buckets.
double CuckooParameters::error_rate_with(size_t keys) const {
  if (target.is_unlimited()) {
    return std::ldexp(static_cast<double>(keys), -fingerprint_bits);
  }
  return 2 * static_cast<double>(keys) / buckets / static_cast<double>(fingerprints());
}

}  // namespace sketch
