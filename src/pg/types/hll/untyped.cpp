// An item with no type is text, unless it is a whole number. postgresql-hll takes that for a hash,
// and DataSketches may have been given it as an integer.

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "pg/types/hll/binding.h"

extern "C" {
#include <utils/builtins.h>
}

namespace sketch::pg {
namespace {

std::optional<int64_t> whole_number_in(Datum value) {
  const char* digits = server([&] { return TextDatumGetCString(value); });
  char* end = nullptr;
  errno = 0;
  const int64_t number = std::strtoll(digits, &end, 10);
  const bool is_whole = errno == 0 && end != digits && end[std::strspn(end, " \t\r\n")] == '\0';
  return is_whole ? std::optional(number) : std::nullopt;
}

// DataSketches hashes an integer and its digits apart, and doesn't record which it was given.
void refuse_whole_number(Datum value) {
  if (const std::optional<int64_t> number = whole_number_in(value)) {
    throw Error(Fault::kWrongType, "could not tell whether the item %lld is a number or text",
                static_cast<long long>(*number))
        .with_detail("The item has no type, and DataSketches counts the two as different items.")
        .with_hint("Write $1::bigint or $1::text, whichever the other system was given.");
  }
}

}  // namespace

void add_untyped_item(Hll& sketch, ItemReader& items, Datum value) {
  if (sketch.scheme() == hll::Scheme::kDataSketches) {
    refuse_whole_number(value);
  }
  if (sketch.needs_whole_items()) {
    return add_foreign_item(sketch, items, value);
  }
  const bool may_be_hash = sketch.empty() || sketch.family() == Family::kHashval;
  const std::optional<int64_t> number = may_be_hash ? whole_number_in(value) : std::nullopt;
  // Only one hash in ten million is nearer to zero than this, but most ids are.
  constexpr int64_t kLeastLikelyHash = 1'000'000'000'000;
  if (!number || (sketch.empty() && *number > -kLeastLikelyHash && *number < kLeastLikelyHash)) {
    return sketch.add(items.read(value));
  }
  // A wrong guess would give the sketch a family that the rest of its column can't merge with.
  if (sketch.empty()) {
    throw Error(Fault::kWrongType, "could not tell whether the item %lld is a hash",
                static_cast<long long>(*number))
        .with_detail("The item has no type, and the hll has no earlier item to go by.")
        .with_hint(
            "Write $1::hll_hashval for a hash of postgresql-hll, $1::bigint for a number, or "
            "$1::text for text.");
  }
  sketch.add_foreign(*number);
}

}  // namespace sketch::pg
