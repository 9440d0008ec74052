#include "pg/scan/time_zone.h"

#include <algorithm>

extern "C" {
#include <pgtime.h>
#include <utils/timestamp.h>
}

namespace sketch::pg {

Offsets offsets_between(MayRaise, TimestampTz earliest, TimestampTz latest) {
  // A second to spare on each side covers the rounding to whole seconds.
  pg_time_t time = timestamptz_to_time_t(earliest) - 1;
  const pg_time_t end = timestamptz_to_time_t(latest) + 1;
  Offsets offsets{PG_INT64_MAX, PG_INT64_MIN};
  for (int changes = 1; changes == 1 && time <= end;) {
    long seconds = 0;
    long seconds_after = 0;
    int is_summer_time = 0;
    pg_time_t change = 0;
    changes = pg_next_dst_boundary(&time, &seconds, &is_summer_time, &change, &seconds_after,
                                   &is_summer_time, session_timezone);
    if (changes < 0) {
      elog(ERROR, "could not determine the offset of the time zone");
    }
    offsets = {std::min(offsets.least, seconds * USECS_PER_SEC),
               std::max(offsets.greatest, seconds * USECS_PER_SEC)};
    time = change;
  }
  return offsets;
}

bool has_one_offset(MayRaise raise, TimestampTz earliest, TimestampTz latest) {
  const Offsets offsets = offsets_between(raise, earliest, latest);
  return offsets.least == offsets.greatest;
}

}  // namespace sketch::pg
