// The description of an SQL type that this library defines.
#pragma once

#include "core/items/family.h"
#include "pg/bridge/listed.h"
#include "pg/bridge/server.h"

namespace sketch::pg {

// A type is known by the address of its input function, since its name could be anyone's.
struct OwnType : Listed<OwnType> {
  // Describes a type of sketch.
  OwnType(PGFunction input, Kind kind) : input(input), letter(kind.letter) {}
  // Describes any other type. Unless the family is kNone, its values are hashes of that family.
  OwnType(PGFunction input, Family family) : input(input), family(family) {}

  // Looks through a domain, and gives null for a type that is not ours.
  static const OwnType* of(MayRaise, Oid type);

  PGFunction input;
  // The first byte of a sketch of this type.
  char letter = 0;
  // It is kNone for a sketch, which can't be an item.
  Family family = Family::kNone;
};

}  // namespace sketch::pg
