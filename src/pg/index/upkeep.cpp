#include "pg/index/upkeep.h"

#include <cmath>

#include "pg/index/coarser_summary.h"
#include "pg/index/free_space.h"
#include "pg/index/outdating.h"

extern "C" {
#include <access/xact.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <postmaster/autovacuum.h>
#include <utils/memutils.h>
#include <utils/rel.h>
#include <utils/resowner.h>
}

namespace sketch::pg {
namespace {

size_t memory_for_upkeep() {
#if PG_VERSION_NUM >= 170000
  const bool is_autovacuum = AmAutoVacuumWorkerProcess();
#else
  const bool is_autovacuum = IsAutoVacuumWorkerProcess();
#endif
  const int kilobytes =
      is_autovacuum && autovacuum_work_mem != -1 ? autovacuum_work_mem : maintenance_work_mem;
  return std::min(size_t{1024} * kilobytes, kMaxSketchBytes);
}

// Runs the work in a subtransaction, and gives its error if it had one. A cancel is not caught.
template <class Work>
ErrorData* error_in(MayRaise, Work work) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  ErrorData* volatile error = nullptr;
  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(memory);
  PG_TRY();
  {
    guarded(work);
    ReleaseCurrentSubTransaction();
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(memory);
    error = CopyErrorData();
    FlushErrorState();
    RollbackAndReleaseCurrentSubTransaction();
  }
  PG_END_TRY();
  MemoryContextSwitchTo(memory);
  CurrentResourceOwner = owner;
  if (error != nullptr && error->sqlerrcode == ERRCODE_QUERY_CANCELED) {
    ReThrowError(error);
  }
  return error;
}

class Upkeep {
 public:
  Upkeep(Arena* arena, Relation table, Relation index)
      : table_(table),
        index_(index),
        view_(arena, table, index),
        free_space_(arena, view_.directory()),
        strategy_(server([] { return GetAccessStrategy(BAS_BULKREAD); })),
        scratch_(create_child_arena(arena)) {}

  void run() {
    for (uint32 zone = 0; zone < view_.zones(); ++zone) {
      if (server([&](MayRaise raise) { return directory().page_of(raise, zone); }) ==
          InvalidBlockNumber) {
        const BlockNumber page = free_space_.take(1);
        server([&](MayRaise raise) { directory().add_zone(raise, zone, page); });
      }
      for (unsigned level = 0; level <= Place::kTopLevel; ++level) {
        view_.read(zone);
        for (Place place{level, 0}; place.first_range() < Place::kRanges; ++place.number) {
          if (level == 0 ? has_new_pages(place) : can_be_merged(place)) {
            summarize(place);
          }
        }
      }
    }
  }

 private:
  const Directory& directory() const { return view_.directory(); }

  // The slots of changed ranges have been emptied, and a pending one is left from a crash.
  bool has_new_pages(Place range) {
    const Slot& slot = view_.zone()[range];
    const uint64 summarized = slot.state != Slot::State::kPending ? slot.end : 0;
    return view_.visible().trimmed(view_.pages_of(range)).size() > summarized;
  }

  bool can_be_merged(Place place) const {
    const Slot::State state = view_.zone()[place].state;
    bool can = state == Slot::State::kAbsent || state == Slot::State::kPending;
    for (unsigned range = place.first_range(); range < place.end_range(); ++range) {
      can = can && view_.is_trusted({0, range});
    }
    return can;
  }

  // Marks the slot as pending before any row is read, so that an insert can cancel the summary. It
  // fails if an insert has dropped a part of a coarser summary meanwhile.
  bool claim(Place place, Slot& slot) const {
    return server([&](MayRaise raise) {
      return directory().change(raise, view_.number(), [&](Zone& zone) {
        for (unsigned range = place.first_range(); place.level > 0 && range < place.end_range();
             ++range) {
          if (!zone[{0, range}].is_ready()) {
            return false;
          }
        }
        zone.drop(place);
        slot.stamp = ++zone.last_stamp;
        slot.state = Slot::State::kPending;
        zone[place] = slot;
        return true;
      });
    });
  }

  void publish(Place place, const Slot& slot, TimeSpan reach) const {
    server([&](MayRaise raise) {
      directory().change(raise, view_.number(), [&](Zone& zone) {
        const bool is_still_claimed = zone[place].state == Slot::State::kPending;
        if (is_still_claimed) {
          zone[place] = slot;
          zone.earliest = std::min(zone.earliest, reach.earliest);
          zone.latest = std::max(zone.latest, reach.latest);
        }
        return is_still_claimed;
      });
    });
  }

  void summarize(Place place) {
    MemoryContextReset(context_of(scratch_));
    const CallArena in_scratch(scratch_);
    const PageRun pages = view_.visible().trimmed(view_.pages_of(place));
    Slot slot{};
    slot.end = place.level == 0 ? pages.size() : 0;
    if (!claim(place, slot)) {
      return;
    }
    const IndexDefinition definition(scratch_, index_, 1);
    const int64 grain = view_.options().grain;
    SummaryWriter summary(scratch_, definition, grain);
    Verdict verdict = Verdict::kUnfinished;
    const RangeToSummarize range{table_, pages, view_.visible(), strategy_, most_bytes_};
    // A value that a sketch refuses must not stop a VACUUM, nor a restore.
    const ErrorData* error = server([&](MayRaise raise) {
      return error_in(raise, [&] {
        verdict = place.level == 0
                      ? summarize_range(range, definition, grain, summary)
                      : summarize_place(view_, place, definition, most_bytes_, summary);
      });
    });
    slot.holes = place.level == 0 ? view_.visible().holes_in(pages) : 0;
    // A query loses little without a coarser summary.
    if (verdict == Verdict::kUnfinished && (place.level == 0 || error != nullptr) &&
        !has_changed(pages)) {
      server([&](MayRaise raise) { warn_once(raise, pages, error); });
    }
    if (verdict == Verdict::kWorthKeeping) {
      store(summary, slot);
    } else if (verdict == Verdict::kNotWorthIt) {
      slot.state = Slot::State::kDeclined;
    } else {
      // The next VACUUM tries again.
      slot = {};
    }
    publish(place, slot, summary.reach());
  }

  // VACUUM's snapshot doesn't keep a toasted value whose row is deleted meanwhile, and the error
  // for that would look like corruption.
  bool has_changed(PageRun pages) {
    const uint64 visible = view_.visible().count(pages);
    view_.read(view_.number());
    return view_.visible().count(pages) != visible;
  }

  // Without an error, the cause is a lack of memory.
  void warn_once(MayRaise, PageRun pages, const ErrorData* error) {
    if (std::exchange(has_warned_, true)) {
      return;
    }
    // An error may quote a value of any length.
    constexpr int kLongestCause = 200;
    const char* cause = error != nullptr ? error->message : "their summary is too large";
    const char* hint =
        error != nullptr ? error->hint : "Raise maintenance_work_mem, or lower pages_per_range.";
    ereport(WARNING,
            errcode(error != nullptr ? error->sqlerrcode : ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
            errmsg("sketch index \"%s\" could not summarize some pages of \"%s\": %.*s",
                   RelationGetRelationName(index_), RelationGetRelationName(table_),
                   pg_mbcliplen(cause, strlen(cause), kLongestCause), cause),
            errdetail("The first are blocks " UINT64_FORMAT " to " UINT64_FORMAT
                      ". Queries read such pages from the table.",
                      pages.first, pages.end - 1),
            hint != nullptr ? errhint("%s", hint) : 0);
  }

  void store(SummaryWriter& summary, Slot& slot) {
    const Vector<uint8_t> bytes = summary.finish();
    slot.state = Slot::State::kReady;
    slot.bytes = bytes.size();
    slot.entries = summary.entries();
    slot.share_of_grain = static_cast<uint8>(std::ceil(summary.share_of_grain() * UINT8_MAX));
    slot.first_page = free_space_.take(slot.pages());
    server([&](MayRaise raise) {
      for (BlockNumber page = 0; page < slot.pages(); ++page) {
        const Bytes rest = Bytes(bytes).subspan(page * kPagePayload);
        write_page(raise, index_, slot.first_page + page, PageKind::kSummary,
                   stamp_of(view_.number(), slot), rest.first(std::min(rest.size(), kPagePayload)));
      }
    });
  }

  Relation table_;
  Relation index_;
  ZoneView view_;
  FreeSpace free_space_;
  BufferAccessStrategy strategy_;
  // It holds all that one summary needs.
  Arena* scratch_;
  size_t most_bytes_ = memory_for_upkeep();
  bool has_warned_ = false;
};

}  // namespace

void update_summaries(Relation table, Relation index) {
  Arena* arena = create_child_arena(call_arena());
  {
    const CallArena temporary(arena);
    // The pages of these summaries are then free for the new ones.
    drop_changed_summaries(table, index);
    create<Upkeep>(arena, arena, table, index)->run();
  }
  MemoryContextDelete(context_of(arena));
}

}  // namespace sketch::pg
