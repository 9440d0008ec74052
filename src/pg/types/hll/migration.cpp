// Stops a migration at a value whose count would change. A restore has no postgresql-hll to compare
// with, so the scripts in migrate/ all ask the library, by turning on a setting.

#include "core/foreign/count_change.h"
#include "pg/types/hll/binding.h"

extern "C" {
#include <utils/builtins.h>
#include <utils/guc.h>
}

namespace sketch::pg {
namespace {

// Only those scripts use the setting, so it is not declared.
bool keeps_counts() {
  const char* setting =
      server([] { return GetConfigOption("sketch_migration.keep_counts", true, false); });
  bool is_on = false;
  return setting != nullptr && parse_bool(setting, &is_on) && is_on;
}

Phrase words_for(const hll::CountChange& change) {
  if (change.was_exact) {
    return change.before == change.after
               ? phrase("an exact count of %.0f would become an estimate", change.before)
               : phrase("an exact count of %.0f would become %.0f", change.before, change.after);
  }
  return std::isfinite(change.before)
             ? phrase("an estimate of %.0f would become %.0f", change.before, change.after)
             : phrase("a count of NaN would become %.0f", change.after);
}

}  // namespace

void check_count_is_kept(Bytes value, const Hll& imported) {
  if (!hll::is_postgresql_hll(value) || !keeps_counts()) {
    return;
  }
  if (const std::optional<hll::CountChange> change = hll::count_change(value, imported)) {
    throw Error(Fault::kBadParameter, "%s", words_for(*change).data())
        .with_detail("The migration changes no count by more than its error, unless it is told to.")
        .with_hint(
            "migrate/check.sql lists every such value. To go on, run psql with "
            "--set accept_changed_counts=on.");
  }
}

}  // namespace sketch::pg
