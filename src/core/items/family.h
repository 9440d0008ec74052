// What kind of items a sketch holds. Hashes of different families can't be compared.
#pragma once

#include <array>
#include <cstdint>

#include "core/format/bytes.h"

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
  // Items that postgresql-hll's functions hashed. Another hash scheme would take the next code.
  kHashval,
  kArrayOf = 29,
  kRowStart,
  kRowEnd,
};

constexpr uint64_t number_of(Family family) { return static_cast<uint64_t>(family); }

struct Item {
  Family family;
  uint64_t hash;
};

// The family of an array or row, from its codes, one to a byte.
Family compose_family(Bytes codes);
bool is_valid(Family family);

using FamilyName = std::array<char, 160>;
FamilyName name_of(Family family);

[[noreturn, gnu::cold]] void refuse_item(const char* type, Family held, Family offered);
void check_same_family(const char* type, Family a, Family b);

}  // namespace sketch
