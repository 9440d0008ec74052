#include "pg/scan/trial.h"

#include <algorithm>
#include <cmath>

namespace sketch::pg {
namespace {

// A trial fails only once it has a group for this share of the rows, since keys may yet come round
// again. A failure at that point has wasted about twice that share of the ordinary plan's time.
constexpr double kAllowedGroupsARow = 1.0 / 48;
constexpr double kAlwaysAllowedGroups = 128;
// The rate of new groups is measured this many times on the way there.
constexpr double kMeasurements = 4;

bool is_set(void* flag) { return pg_atomic_read_u32(static_cast<pg_atomic_uint32*>(flag)) != 0; }

}  // namespace

Trial& Trial::make(EState& executor, int parameter, bool has_ordinary_plan) {
  auto* trial = static_cast<Trial*>(MemoryContextAllocZero(executor.es_query_cxt, sizeof(Trial)));
  trial->memory_ = executor.es_query_cxt;
  trial->has_ordinary_plan_ = has_ordinary_plan;
  executor.es_param_exec_vals[parameter].value = PointerGetDatum(trial);
  return *trial;
}

Trial& Trial::begin(EState& executor, int parameter) { return make(executor, parameter, true); }

Trial& Trial::join(EState& executor, int parameter) {
  auto* begun = as<Trial>(DatumGetPointer(executor.es_param_exec_vals[parameter].value));
  return begun != nullptr ? *begun : make(executor, parameter, false);
}

void Trial::share_through(pg_atomic_uint32* flag) {
  MemoryContext caller = MemoryContextSwitchTo(memory_);
  flags_ = lappend(flags_, flag);
  MemoryContextSwitchTo(caller);
}

void Trial::stop_sharing(pg_atomic_uint32* flag) {
  has_failed_ = has_failed_ || is_set(flag);
  flags_ = list_delete_ptr(flags_, flag);
}

// It foresees the groups to come from the latest ones, since a table's keys may change along it.
bool Trial::should_fail(double expected_rows) {
  // A scan that has overrun its estimate is taken to overrun it by as much again.
  const double rows_left = std::abs(expected_rows - now_.rows);
  const double all_rows = now_.rows + rows_left;
  const double new_groups = now_.groups - last_measured_.groups;
  const double allowed = std::max(kAlwaysAllowedGroups, kAllowedGroupsARow * all_rows);
  if (new_groups < allowed / kMeasurements) {
    return false;
  }
  const double all_groups =
      now_.groups + rows_left * new_groups / (now_.rows - last_measured_.rows);
  last_measured_ = now_;
  // The ordinary plan would have to read again the rows that are behind us.
  return now_.groups >= allowed && all_groups * kFewestRowsInAGroup > all_rows + now_.rows;
}

void Trial::count(size_t rows, size_t groups, double expected_rows) {
  now_.rows += rows;
  now_.groups += groups;
  // A worker with no flag could not tell the leader that it had stopped, so it must go on.
  if ((has_ordinary_plan_ || flags_ != NIL) && should_fail(expected_rows)) {
    has_failed_ = true;
    for (pg_atomic_uint32* flag : Each<pg_atomic_uint32>(flags_)) {
      pg_atomic_write_u32(flag, 1);
    }
  }
}

bool Trial::should_stop() const {
  return has_failed_ || (flags_ != NIL && is_set(linitial(flags_)));
}

bool Trial::has_failed() const {
  bool has_failed = has_failed_;
  for (void* flag : Each<void>(flags_)) {
    has_failed = has_failed || is_set(flag);
  }
  return has_failed;
}

}  // namespace sketch::pg
