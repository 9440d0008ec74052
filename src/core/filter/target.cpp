#include "core/filter/target.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <limits>

#include "core/format/bits.h"

namespace sketch {
namespace {

// A dense form may take 99% of the largest value. The header, and the keys that a cuckoo filter
// keeps beside its table, need the rest.
constexpr double kMaxBits = 0.99 * 8 * kMaxSketchBytes;

}  // namespace

FilterTarget FilterTarget::checked(double capacity, double error_rate) {
  const bool has_limit = capacity != std::numeric_limits<double>::infinity();
  if (has_limit) {
    // Every probe of a stored filter comes this way, so the hint is worded only once.
    static const Phrase kHint =
        phrase("For no capacity, pass %s. The error rate comes after it.", host::infinity());
    check_range("capacity", capacity, 1, 1e9, kHint.data());
  }
  check_range("error_rate", error_rate, 1e-9, 0.25);
  return {has_limit ? static_cast<uint64_t>(std::ceil(capacity)) : kUnlimited, error_rate};
}

FilterTarget FilterTarget::read(Reader& reader, Version version) {
  const auto capacity = static_cast<double>(reader.varint());
  const bool has_limit = capacity > 0 || version < kUnlimitedVersion;
  return checked(has_limit ? capacity : std::numeric_limits<double>::infinity(), reader.real());
}

void FilterTarget::write(Writer& writer) const {
  writer.varint(is_unlimited() ? 0 : capacity);
  writer.real(error_rate);
}

// When a list errs at the rate r, each of its keys takes at least log2(1 / r) + 2 bits.
unsigned FilterTarget::unlimited_key_bits() const {
  const unsigned least_bits_a_key = width_of(static_cast<uint64_t>(1 / error_rate)) + 1;
  const double most_that_fit = 8.0 * kMaxSketchBytes / least_bits_a_key;
  return width_of(static_cast<uint64_t>(std::ceil(most_that_fit / error_rate)) - 1);
}

uint64_t FilterTarget::most_keys(unsigned key_bits) const {
  return is_unlimited() ? static_cast<uint64_t>(std::ldexp(error_rate, static_cast<int>(key_bits)))
                        : capacity;
}

void FilterTarget::verify_unlimited(unsigned key_bits) const {
  // At the lowest error rate, about this many keys fill 256 MB.
  constexpr uint64_t kFewest = 60'000'000;
  require(most_keys(key_bits) >= kFewest, "Its layout cannot keep its error rate.");
}

void FilterTarget::check_size(Kind kind, double bits) const {
  if (bits > kMaxBits) {
    const double millions = std::floor(static_cast<double>(capacity) * kMaxBits / bits / 1e6);
    throw Error(Fault::kTooLarge, "%s filter would exceed 256 MB", kind.name)
        .with_detail("At an error rate of %.15g, capacity must be between 1 and %.0f, not %" PRIu64
                     ".",
                     error_rate, millions * 1e6, capacity)
        .with_hint("Raise the error rate, or split the items between several filters.");
  }
}

void FilterTarget::check_stored_size(double bits) const {
  // The lowest error rate needs 44 bits an item, and a tiny filter is rounded up.
  constexpr double kMostBitsAnItem = 128;
  constexpr double kRounding = 4096;
  require(bits <= std::min(kMaxBits, kMostBitsAnItem * static_cast<double>(capacity) + kRounding),
          "Its layout is too large.");
}

void FilterTarget::verify_rate(double rate_at_capacity) const {
  require(rate_at_capacity <= error_rate, "Its layout cannot keep its error rate.");
}

Phrase FilterTarget::description() const {
  return is_unlimited() ? phrase("no capacity and error rate %.15g", error_rate)
                        : phrase("capacity %" PRIu64 " and error rate %.15g", capacity, error_rate);
}

void FilterTarget::refuse_union_with(Kind kind, const FilterTarget& other) const {
  if (*this == other) {
    throw Error(Fault::kBadParameter, "cannot combine %s filters with different layouts", kind.name)
        .with_detail("Both have %s, but different writers sized them.", description().data())
        .with_hint("Build one of them again, or probe them one by one.");
  }
  throw parameters_differ(kind, description(), other.description())
      .with_hint(
          "Build both with the same parameters, convert one with %s, or probe them one by one.",
          host::call_of(host::Verb::kResize, kind.name).data());
}

void FilterTarget::refuse_full(Kind kind, double items) const {
  const Error full(Fault::kTooLarge, "%s filter is full", kind.name);
  if (is_unlimited()) {
    throw full
        .with_detail("About %.0f items would pass its error rate of %.15g.", items, error_rate)
        .with_hint("Split the items between several filters.");
  }
  // The advice must not lead to a filter with a higher error rate.
  const Phrase unlimited = error_rate == kDefaultErrorRate
                               ? Phrase()
                               : phrase("%s, %.15g", host::infinity(), error_rate);
  throw full
      .with_detail("It was made for %" PRIu64
                   " items at an error rate of %.15g, and would hold about %.0f so far.",
                   capacity, error_rate, items)
      .with_hint(
          "Give it a larger capacity, or none, as in %s: such a filter grows with its items. The "
          "parts of a union can still be probed one by one.",
          host::call_of(host::Verb::kBuild, kind.name, unlimited).data());
}

void FilterTarget::refuse_resize(Kind kind, const FilterTarget& wanted, const char* reason) const {
  throw Error(Fault::kBadParameter, "cannot resize this %s filter to %s", kind.name,
              wanted.description().data())
      .with_detail("It has %s. %s", description().data(), reason)
      .with_hint("Build it again from its items.");
}

}  // namespace sketch
