#include "pg/index/options.h"

extern "C" {
#include <access/reloptions.h>
#include <utils/datetime.h>
#include <utils/fmgrprotos.h>
#include <utils/rel.h>
#include <utils/timestamp.h>
}

namespace sketch::pg {
namespace {

// Smaller ranges lose less to a changed row, and larger ones have fewer entries to store and merge.
constexpr int kUsualPagesInARange = 512;

struct DeclaredOptions {
  int32 length;
  int pages_per_range;
  int grain;
};

// A bare unit, as date_trunc takes, means one of that unit.
int64 parse_grain(const char* text) {
  int unit = 0;
  const char* spelled =
      DecodeUnits(0, pstrdup(text), &unit) == UNITS ? psprintf("1 %s", text) : text;
  const Interval& grain = *DatumGetIntervalP(DirectFunctionCall3(
      interval_in, CStringGetDatum(spelled), ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
  const int128 length = int128{grain.day} * USECS_PER_DAY + grain.time;
  // What a minus sign applies to depends on IntervalStyle.
  if (strchr(text, '-') != nullptr || grain.month != 0 || length <= 0 ||
      length > int128{366} * USECS_PER_DAY) {
    ereport(
        ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
        errmsg("invalid grain \"%s\" for a sketch index", text),
        errdetail("A grain is a positive interval of at most 366 days, without months or years."),
        errhint("A grain of a day also serves queries by month or year."));
  }
  return static_cast<int64>(length);
}

}  // namespace

IndexOptions IndexOptions::declared_for(MayRaise, Relation index) {
  const auto* declared = reinterpret_cast<const DeclaredOptions*>(index->rd_options);
  if (declared == nullptr) {
    return {USECS_PER_HOUR, kUsualPagesInARange};
  }
  const char* grain = GET_STRING_RELOPTION(declared, grain);
  return {grain != nullptr ? parse_grain(grain) : USECS_PER_HOUR,
          static_cast<uint64>(declared->pages_per_range)};
}

bytea* parse_index_options(Datum given, bool validate) {
  local_relopts options;
  init_local_reloptions(&options, sizeof(DeclaredOptions));
  add_local_int_reloption(&options, "pages_per_range", "", kUsualPagesInARange, 1,
                          IndexOptions::kMostPagesInARange,
                          offsetof(DeclaredOptions, pages_per_range));
  add_local_string_reloption(&options, "grain", "", nullptr, nullptr, nullptr,
                             offsetof(DeclaredOptions, grain));
  auto* declared = static_cast<DeclaredOptions*>(build_local_reloptions(&options, given, validate));
  if (const char* grain = GET_STRING_RELOPTION(declared, grain); validate && grain != nullptr) {
    parse_grain(grain);
  }
  return reinterpret_cast<bytea*>(declared);
}

}  // namespace sketch::pg
