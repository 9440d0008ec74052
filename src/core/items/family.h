// What kind of items a sketch holds. Hashes of different families can't be compared.
#pragma once

#include <array>
#include <cstdint>

#include "core/format/frame.h"

namespace sketch {

// A sequence of 5-bit codes, the first in the low bits. The values are stored.
enum class Family : uint64_t {
  kNone = 0,
  kNumber,
  kFloat,
  kText,
  kNetwork,
  kBoolean,
  kBytea,
  kUuid,
  kDate,
  kTime,
  kTimestamp,
  kTimestamptz,
  kInterval,
  kMacaddr,
  kOid,
  kJsonb,
  kCitext,
  // Items that postgresql-hll's functions hashed.
  kHashval,
  // Text that came as char(n), so trailing spaces are ignored in any text that it meets.
  kPaddedText,
  // Text in a sketch that has had both char(n) and text, and so may hold trailing spaces too.
  kMixedText,
  kMoney,
  kRangeOf,
  kMultirangeOf,
  // Integers, text and bytes alike, as another system's scheme hashes them.
  kForeign,
  kArrayOf = 29,
  kCompositeStart,
  kCompositeEnd,
};

constexpr uint64_t number_of(Family family) { return static_cast<uint64_t>(family); }

constexpr bool ignores_padding(Family family) {
  return family == Family::kPaddedText || family == Family::kMixedText;
}

constexpr bool is_text(Family family) { return family == Family::kText || ignores_padding(family); }

constexpr bool are_comparable(Family a, Family b) { return a == b || (is_text(a) && is_text(b)); }

struct Item {
  Family family;
  uint64_t hash;
};

constexpr unsigned kCodeBits = 5;

// The family of an array, a range or a multirange of these members.
constexpr Family family_within(Family container, Family members) {
  return Family{number_of(members) << kCodeBits | number_of(container)};
}

// The family of an array or composite, from its codes, one to a byte.
Family compose_family(Bytes codes);
// The family of an array's elements. It is kNone for any other family, and for a digest.
Family elements_of(Family array);
// True for the family of some SQL type.
bool is_valid(Family family);
// The format version that brought the latest codes.
constexpr Version kFamilyVersion = 2;
// The earliest format version that has all of a family's codes.
Version version_with(Family family);

using FamilyName = std::array<char, 160>;
FamilyName name_of(Family family);

// The facts of the two errors below.
struct WrongItem {
  const char* type;
  Family held;
  Family offered;
};

struct FamiliesDiffer {
  Family a;
  Family b;
};

[[noreturn, gnu::cold]] void refuse_item(const char* type, Family held, Family offered);
// The family of a sketch with the items of both. Throws if they can't be compared.
Family common_family(const char* type, Family a, Family b);

}  // namespace sketch
