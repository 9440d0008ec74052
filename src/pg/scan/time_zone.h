// What the batched scan needs to know of dates, and of the session's time zone.
#pragma once

#include "pg/bridge/server.h"

extern "C" {
#include <catalog/pg_type.h>
#include <datatype/timestamp.h>
}

namespace sketch::pg {

inline bool has_a_date(Oid type) {
  return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

// Within some 500 years of 2000, there is no infinity, overflow or change of era to consider.
inline bool is_far(Oid type, int64 earliest, int64 latest) {
  constexpr int64 kFarthestDays = int64{365} * 500;
  const int64 farthest = type == DATEOID ? kFarthestDays : USECS_PER_DAY * kFarthestDays;
  return earliest < -farthest || latest > farthest;
}

// How far local time is ahead of UTC, in microseconds.
struct Offsets {
  int64 least;
  int64 greatest;
};

// The offsets that are in force at any time from the earliest to the latest.
Offsets offsets_between(MayRaise, TimestampTz earliest, TimestampTz latest);

// Local time runs backwards when the clocks go back, so two times keep their order only if no such
// change lies between them.
bool has_one_offset(MayRaise raise, TimestampTz earliest, TimestampTz latest);

}  // namespace sketch::pg
