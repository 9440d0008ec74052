#include "pg/index_scan/indexed_table.h"

#include "pg/index/zone_view.h"
#include "pg/index_scan/entry_groups.h"
#include "pg/index_scan/run_reader.h"
#include "pg/index_scan/serializable.h"

extern "C" {
#include <access/genam.h>
#include <pgstat.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/rel.h>
#include <utils/snapmgr.h>
}

namespace sketch::pg {
namespace {

// With more undecided slices than this, reading a whole range is as quick as picking out its rows.
constexpr size_t kMostUndecidedSlices = 64;

// A summary stands for rows that every ordinary snapshot sees.
bool sees_all_visible_pages(Snapshot snapshot) {
#if PG_VERSION_NUM < 170000
  if (OldSnapshotThresholdActive()) {
    return false;
  }
#endif
  return snapshot->snapshot_type == SNAPSHOT_MVCC;
}

class IndexedTable final : public PageSource {
 public:
  static constexpr const char* kName = "SketchIndexScan";

  explicit IndexedTable(const ScanParts& parts)
      : arena_(parts.arena),
        scan_(parts.scan),
        plan_(parts.plan),
        trial_(parts.trial),
        index_(server([&] { return index_open(plan_.index, AccessShareLock); })),
        reader_(arena_, table(), snapshot(), parts.page),
        summary_memory_(create_child_arena(arena_)),
        places_(arena_),
        left_out_(arena_) {}

  Found advance() override {
    if (view_ == nullptr) {
      prepare();
    }
    for (;;) {
      if (groups_ != nullptr && !groups_->merge()) {
        are_groups_due_ = true;
        return Found::kGroups;
      }
      if (reader_.next_page()) {
        return Found::kPage;
      }
      if (!places_.empty()) {
        take_next_place();
      } else if (!left_out_.empty()) {
        // They are read together, since neighbouring ranges then make one run.
        report_pages(0, count_pages(left_out_));
        reader_.begin(left_out_);
        left_out_.clear();
      } else if (!begin_next_scope()) {
        are_groups_due_ = groups_ != nullptr && !groups_->is_empty();
        return are_groups_due_ ? Found::kGroups : Found::kNothing;
      }
    }
  }

  bool pass_on(TupleTableSlot& slot) override {
    are_groups_due_ = are_groups_due_ && groups_->pass_on(slot);
    return are_groups_due_;
  }

  void restart() override {
    if (groups_ != nullptr) {
      groups_->restart();
    }
    reader_.forget_runs();
    places_.clear();
    left_out_.clear();
    next_zone_ = 0;
    are_groups_due_ = false;
  }

  void end(MayRaise raise) override {
    reader_.end(raise);
    index_close(index_, NoLock);
  }

  size_t shared_size(MayRaise) override { return sizeof *next_shared_scope_; }
  void share(MayRaise, void* shared) override {
    pg_atomic_init_u64(as<pg_atomic_uint64>(shared), 0);
  }
  void share_again(MayRaise, void* shared) override {
    pg_atomic_write_u64(as<pg_atomic_uint64>(shared), 0);
  }
  void join(MayRaise, void* shared) override { next_shared_scope_ = as<pg_atomic_uint64>(shared); }

  void explain(MayRaise, ExplainState* output) const override {
    ExplainPropertyText("Index Name", get_rel_name(plan_.index), output);
    if (const Instrumentation* counts = scan_.ps.instrument; output->analyze && counts != nullptr) {
      ExplainPropertyFloat("Pages Summarized", nullptr, counts->ntuples2, 0, output);
      ExplainPropertyFloat("Pages Read", nullptr, counts->nfiltered2, 0, output);
    }
  }

 private:
  Relation table() const { return scan_.ss_currentRelation; }
  Snapshot snapshot() const { return scan_.ps.state->es_snapshot; }

  // This waits for the first row, because EXPLAIN may have no values for the parameters.
  void prepare() {
    const CallArena lasting(arena_);
    server([&](MayRaise raise) { lock_against_unseen_writers(raise, table(), snapshot()); });
    const auto& definition = *create<IndexDefinition>(
        arena_, arena_, index_, static_cast<int>(as<Scan>(scan_.ps.plan)->scanrelid));
    match_ = sees_all_visible_pages(snapshot())
                 ? IndexMatch::of(arena_, definition, plan_, &scan_.ps)
                 : nullptr;
    if (match_ != nullptr) {
      chooser_ = create<EntryChooser>(arena_, arena_, *match_, scan_.ps);
      groups_ = create<EntryGroups>(arena_, arena_, *match_);
      can_read_slices_ =
          server([&](MayRaise raise) {
            pgstat_count_index_scan(index_);
            return uses_time(match_->deciding_expressions(raise), definition.times.size());
          }) &&
          reader_.prepare_for_slices(definition);
    }
    view_ = create<ZoneView>(arena_, arena_, table(), index_);
  }

  // A zone is too much for one of several processes, so they take its children instead.
  bool begin_next_scope() {
    const bool is_shared = next_shared_scope_ != nullptr;
    const uint64 next = is_shared ? pg_atomic_fetch_add_u64(next_shared_scope_, 1) : next_zone_++;
    const uint64 zone = is_shared ? next / Place::kChildren : next;
    if (zone >= view_->zones()) {
      return false;
    }
    const Place whole = Place::whole_zone();
    places_.push_back(is_shared ? whole.child(next % Place::kChildren) : whole);
    view_->read(zone, places_.back());
    return true;
  }

  void take_next_place() {
    const Place place = places_.back();
    places_.pop_back();
    const PageRun pages = view_->pages_of(place);
    if (pages.size() == 0 ||
        (match_ != nullptr && view_->is_trusted(place) && take_summary(place))) {
      return;
    }
    if (place.level == 0) {
      return append_run(left_out_, pages);
    }
    for (unsigned child = Place::kChildren; child > 0; --child) {
      places_.push_back(place.child(child - 1));
    }
  }

  // Nothing is merged until all that is needed has been copied, since the summary may go meanwhile.
  bool take_summary(Place place) {
    MemoryContextReset(context_of(summary_memory_));
    auto& summary =
        *create<StoredSummary>(summary_memory_, summary_memory_, match_->definition,
                               view_->directory(), view_->number(), place, view_->zone()[place]);
    if (!summary.read_entries()) {
      return false;
    }
    auto& chosen = *create<ChosenEntries>(summary_memory_, summary_memory_, summary);
    const size_t most_undecided = place.level == 0 && can_read_slices_
                                      ? std::min(kMostUndecidedSlices, summary.slices().size() - 1)
                                      : 0;
    chooser_->choose(chosen, most_undecided);
    if (chosen.undecided.size() > most_undecided ||
        (!chosen.entries.empty() && !read_tallies(summary))) {
      return false;
    }
    groups_->begin(chosen);
    const uint64 pages_read = reader_.begin(summary, chosen.undecided);
    report_pages(view_->summarized_pages(place) - pages_read, pages_read);
    view_->for_each_run_left_out(place, [&](PageRun run) { append_run(left_out_, run); });
    count_rows(chosen);
    return true;
  }

  bool read_tallies(StoredSummary& summary) const {
    using From = IndexMatch::Output::From;
    return std::all_of(match_->outputs.begin(), match_->outputs.end(), [&](const auto& output) {
      return (output.from != From::kValues && output.from != From::kTally) ||
             summary.read_tallies(output.column);
    });
  }

  // The trial must know of these rows, or it would take those that are read for the whole table.
  void count_rows(const ChosenEntries& chosen) const {
    uint64 rows = 0;
    for (const size_t entry : chosen.entries) {
      rows += chosen.summary.entries()[entry].rows;
    }
    if (trial_ != nullptr) {
      trial_->count(rows, 0, plan_.expected_rows);
    }
  }

  void report_pages(uint64 summarized, uint64 read) const {
    InstrCountTuples2(&scan_.ps, summarized);
    InstrCountFiltered2(&scan_.ps, read);
  }

  Arena* arena_;
  ScanState& scan_;
  ScanPlan plan_;
  Trial* trial_;
  Relation index_;
  RunReader reader_;
  // Null unless the scan is shared with other processes.
  pg_atomic_uint64* next_shared_scope_ = nullptr;

  ZoneView* view_ = nullptr;
  // These three are null if no summary can be used.
  const IndexMatch* match_ = nullptr;
  EntryChooser* chooser_ = nullptr;
  EntryGroups* groups_ = nullptr;
  bool can_read_slices_ = false;
  bool are_groups_due_ = false;

  uint64 next_zone_ = 0;
  Arena* summary_memory_;
  // The places of the scope that are still to be taken, with the next one last.
  Vector<Place> places_;
  // The pages of the scope that no summary has answered for.
  Vector<PageRun> left_out_;
};

}  // namespace

const CustomScanMethods kIndexScanMethods = scan_methods_of<IndexedTable>();

}  // namespace sketch::pg
