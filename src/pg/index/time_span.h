// The values of a time key, as integers: days for a date, and microseconds for the other types.
#pragma once

#include <algorithm>

#include "pg/bridge/server.h"

extern "C" {
#include <catalog/pg_type.h>
#include <datatype/timestamp.h>
}

namespace sketch::pg {

// The earliest and the latest of some rows' times. The rows of an entry are all NULL, or none is.
struct TimeSpan {
  static TimeSpan of(NullableDatum time) {
    const auto value = static_cast<int64>(time.value);
    return time.isnull ? TimeSpan() : TimeSpan{value, value};
  }

  bool is_null() const { return earliest > latest; }
  bool is_one_value() const { return earliest >= latest; }
  bool has(NullableDatum time) const {
    const auto value = static_cast<int64>(time.value);
    return time.isnull ? is_null() : value >= earliest && value <= latest;
  }

  void widen(TimeSpan other) {
    earliest = std::min(earliest, other.earliest);
    latest = std::max(latest, other.latest);
  }

  int64 earliest = PG_INT64_MAX;
  int64 latest = PG_INT64_MIN;
};

// Divides times into buckets of one length. They are counted from a Monday's midnight in UTC.
class Buckets {
 public:
  // Any grain of time is shorter than this.
  static constexpr int64 kEndless = int64{1} << 62;

  Buckets(Oid type, int64 grain)
      : length_(type == DATEOID ? std::max<int64>(grain / USECS_PER_DAY, 1) : grain),
        monday_(type == DATEOID ? 2 : 2 * USECS_PER_DAY),
        start_(monday_) {}

  int64 length() const { return length_; }

  // The start of a time's bucket. The farthest times, such as infinity, have a bucket each.
  int64 start_of(int64 time) {
    if (static_cast<uint64>(time) - start_ >= static_cast<uint64>(length_)) {
      if (time < -kEndless || time > kEndless) {
        return time;
      }
      const int64 past_start = (time - monday_) % length_;
      start_ = time - past_start - (past_start < 0 ? length_ : 0);
    }
    return start_;
  }

 private:
  int64 length_;
  int64 monday_;
  // The next time mostly falls in the same bucket as the last.
  int64 start_;
};

}  // namespace sketch::pg
