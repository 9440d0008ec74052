#include "core/filter/target.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>

namespace sketch {
namespace {

// The rest is for the header, and for what a cuckoo filter keeps beside its table.
constexpr double kMaxBits = 0.99 * 8 * kMaxSketchBytes;

}  // namespace

FilterTarget FilterTarget::checked(double capacity, double error_rate) {
  check_range("capacity", capacity, 1, 1e9);
  check_range("error_rate", error_rate, 1e-9, 0.25);
  return {static_cast<uint64_t>(std::ceil(capacity)), error_rate};
}

FilterTarget FilterTarget::read(Reader& reader) {
  const auto capacity = static_cast<double>(reader.varint());
  return checked(capacity, reader.real());
}

void FilterTarget::write(Writer& writer) const {
  writer.varint(capacity);
  writer.real(error_rate);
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
  return phrase("capacity %" PRIu64 " and error rate %.15g", capacity, error_rate);
}

Error FilterTarget::mismatch_with(Kind kind, const FilterTarget& other) const {
  if (*this == other) {
    return Error(Fault::kBadParameter, "cannot combine %s filters with different layouts",
                 kind.name)
        .with_detail("Both have %s, but different writers sized them.", description().data())
        .with_hint("Build one of them again, or probe them one by one.");
  }
  return mismatch(kind, description(), other.description(), Remedy::kResizeFilter);
}

// The hint names no capacity, because nothing is known of the items that were still to come.
void FilterTarget::refuse_full(Kind kind, double items) const {
  throw Error(Fault::kTooLarge, "%s filter is full", kind.name)
      .with_detail("It was made for %" PRIu64
                   " items at an error rate of %.15g, and would hold about %.0f so far.",
                   capacity, error_rate, items)
      .with_hint(
          "Count all the different items, and build it again with a capacity above that. "
          "The parts of a union can still be probed one by one.");
}

void FilterTarget::refuse_resize(Kind kind, const FilterTarget& wanted, const char* reason) const {
  throw Error(Fault::kBadParameter, "cannot resize this %s filter to %s", kind.name,
              wanted.description().data())
      .with_detail("It has %s. %s", description().data(), reason)
      .with_hint("Build it again from its items.");
}

size_t FilterTarget::list_limit(size_t bits) const {
  // A listed item takes under 24 stored bits, so up to here the list is the smaller form.
  const size_t smaller = std::min<size_t>(capacity / 2, bits / 24);
  // In memory a listed item takes about 256 bits, so a long list must beat the dense form there
  // too.
  constexpr size_t kLong = size_t{3} << 17;
  return std::min(smaller, std::max(kLong, bits / 256));
}

}  // namespace sketch
