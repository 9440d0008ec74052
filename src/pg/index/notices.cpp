#include "pg/index/notices.h"

#include <array>

extern "C" {
#include <access/xact.h>
#include <catalog/pg_inherits.h>
#include <postmaster/autovacuum.h>
#include <tcop/pquery.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// The table may grow by this share between two runs of autovacuum, without a notice.
constexpr double kMostGrowth = 0.05;

enum Topic { kAutovacuum, kVacuum, kKeys, kTopics };

// One statement may index hundreds of partitions, and a notice about the first is enough.
bool is_news(MayRaise, Relation table, Topic topic) {
  static std::array<TimestampTz, kTopics> told_at{};
  const TimestampTz statement = GetCurrentStatementStartTimestamp();
  return !has_superclass(RelationGetRelid(table)) ||
         std::exchange(told_at[topic], statement) != statement;
}

const char* name_in_sql(MayRaise, Relation table) {
  return quote_qualified_identifier(get_namespace_name_or_temp(RelationGetNamespace(table)),
                                    RelationGetRelationName(table));
}

// The table's storage parameters that should change, each with a comma before it.
const char* settings_to_change(MayRaise, Relation table) {
  const auto* options = reinterpret_cast<const StdRdOptions*>(table->rd_options);
  const AutoVacOpts* own = options != nullptr ? &options->autovacuum : nullptr;
  const int threshold = own != nullptr && own->vacuum_ins_threshold >= -1
                            ? own->vacuum_ins_threshold
                            : autovacuum_vac_ins_thresh;
  const double growth = own != nullptr && own->vacuum_ins_scale_factor >= 0
                            ? own->vacuum_ins_scale_factor
                            : autovacuum_vac_ins_scale;
  const bool skips_indexes =
      options != nullptr && options->vacuum_index_cleanup == STDRD_OPTION_VACUUM_INDEX_CLEANUP_OFF;
  const bool waits_long =
      threshold < 0 || threshold > std::max(1e5, kMostGrowth * table->rd_rel->reltuples);
  return psprintf("%s%s%s%s", own != nullptr && !own->enabled ? ", autovacuum_enabled = on" : "",
                  waits_long ? ", autovacuum_vacuum_insert_threshold = 1000" : "",
                  growth > kMostGrowth ? ", autovacuum_vacuum_insert_scale_factor = 0.01" : "",
                  skips_indexes ? ", vacuum_index_cleanup = auto" : "");
}

void advise_on_autovacuum(MayRaise raise, Relation table) {
  const bool is_temporary = RelationUsesLocalBuffers(table);
  const char* settings = settings_to_change(raise, table);
  if ((!is_temporary && AutoVacuumingActive() && *settings == '\0') ||
      !is_news(raise, table, kAutovacuum)) {
    return;
  }
  const char* name = name_in_sql(raise, table);
  const char* on_server = AutoVacuumingActive() ? "" : "Turn on autovacuum and track_counts. ";
  const char* on_table =
      *settings == '\0'
          ? "Or run VACUUM after each load."
          : psprintf(
                "Run ALTER TABLE %s SET (%s)%s.", name, settings + strlen(", "),
                has_superclass(RelationGetRelid(table)) ? ", and the same for each partition" : "");
  ereport(
      NOTICE,
      errmsg("autovacuum would leave much of \"%s\" unsummarized", RelationGetRelationName(table)),
      errdetail("A sketch index summarizes new rows only when the table is vacuumed."),
      is_temporary ? errhint("It skips temporary tables, so run VACUUM %s after each load.", name)
                   : errhint("%s%s", on_server, on_table));
}

}  // namespace

void advise_on_new_index(MayRaise raise, Relation table, Relation index, const Coverage& coverage) {
  if (ActivePortal == nullptr || ActivePortal->commandTag != CMDTAG_CREATE_INDEX) {
    return;
  }
  const double left_out = coverage.table_pages - coverage.summarized_pages;
  const bool keys_are_to_blame = coverage.declined_pages > left_out / 2;
  if (left_out > coverage.table_pages / 4 &&
      is_news(raise, table, keys_are_to_blame ? kKeys : kVacuum)) {
    ereport(
        NOTICE,
        errmsg("sketch index \"%s\" covers only %.0f%% of its table",
               RelationGetRelationName(index),
               100 * coverage.summarized_pages / coverage.table_pages),
        keys_are_to_blame
            ? errhint("Its keys repeat too seldom. Use fewer keys, a longer grain or a larger "
                      "pages_per_range.")
            : errhint("It summarizes only vacuumed pages, so run VACUUM %s%s.",
                      name_in_sql(raise, table),
                      has_superclass(RelationGetRelid(table)) ? ", and the same for each partition"
                                                              : ""));
  }
  advise_on_autovacuum(raise, table);
}

}  // namespace sketch::pg
