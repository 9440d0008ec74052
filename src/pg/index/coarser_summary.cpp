#include "pg/index/coarser_summary.h"

#include "pg/index/stored_summary.h"

extern "C" {
#include <utils/memutils.h>
}

namespace sketch::pg {
namespace {

// A coarser summary is kept only if it is expected to be this many times smaller than its parts.
constexpr size_t kLeastShrinking = 3;
// What an entry costs to store and to merge, apart from its tallies, in bytes of those.
constexpr size_t kBytesOfAnEntry = 64;

class Coarsener {
 public:
  Coarsener(Arena* arena, const IndexDefinition& definition)
      : arena_(arena), definition_(definition), members_(arena) {}

  bool take(const ZoneView& view, Place part) {
    auto& stored = *create<StoredSummary>(arena_, arena_, definition_, view.directory(),
                                          view.number(), part, view.zone()[part]);
    bool is_there = stored.read_entries();
    for (size_t measure = 0; measure < definition_.measures.size(); ++measure) {
      is_there = is_there && stored.read_tallies(measure);
    }
    for (size_t entry = 0; is_there && entry < stored.entries().size(); ++entry) {
      members_.push_back({&stored, entry, {}});
    }
    return is_there;
  }

  // Groups the entries by their keys at this grain, and tells whether that shrinks them enough. A
  // merged entry is taken to be as large as its largest part.
  bool group_by(int64 grain) {
    for (Member& member : members_) {
      Writer group(arena_);
      write_buckets(group, definition_, grain, member.entry().times);
      group.bytes(member.entry().keys);
      auto* kept = static_cast<uint8_t*>(allocate(arena_, group.written().size()));
      copy_bytes(group.written(), kept);
      member.group = text_of({kept, group.written().size()});
    }
    std::stable_sort(members_.begin(), members_.end(),
                     [](const Member& a, const Member& b) { return a.group < b.group; });
    size_t before = 0;
    size_t after = 0;
    for_each_group([&](std::span<const Member> group) {
      size_t largest = 0;
      for (const Member& member : group) {
        before += size_of(member);
        largest = std::max(largest, size_of(member));
      }
      after += largest;
    });
    return after * kLeastShrinking <= before;
  }

  void merge_into(SummaryWriter& summary) const {
    Arena* tallies = create_child_arena(arena_);
    Arena* scratch = create_child_arena(arena_);
    const CallArena in_scratch(scratch);
    for_each_group([&](std::span<const Member> group) {
      merge(group, tallies, summary);
      MemoryContextReset(context_of(tallies));
      MemoryContextReset(context_of(scratch));
    });
  }

 private:
  struct Member {
    const Entry& entry() const { return part->entries()[number]; }

    const StoredSummary* part;
    size_t number;
    std::string_view group;
  };

  size_t size_of(const Member& member) const {
    size_t size = kBytesOfAnEntry + member.entry().keys.size();
    for (size_t measure = 0; measure < definition_.measures.size(); ++measure) {
      size += member.part->tally(measure, member.number).size();
    }
    return size;
  }

  template <class Visit>
  void for_each_group(Visit visit) const {
    for (auto first = members_.begin(), end = first; first != members_.end(); first = end) {
      end = std::find_if(first, members_.end(),
                         [&](const Member& each) { return each.group != first->group; });
      visit(std::span(first, end));
    }
  }

  void merge(std::span<const Member> group, Arena* arena, SummaryWriter& summary) const {
    uint64 rows = 0;
    Vector<TimeSpan> times(definition_.times.size(), arena);
    Vector<Tally*> tallies(arena);
    for (const IndexColumn& column : definition_.measures) {
      tallies.push_back(column.measure->begin(arena));
    }
    for (const Member& member : group) {
      host::poll();
      rows += member.entry().rows;
      for (size_t i = 0; i < times.size(); ++i) {
        times[i].widen(member.entry().times[i]);
      }
      for (size_t i = 0; i < tallies.size(); ++i) {
        tallies[i]->merge(member.part->tally(i, member.number));
      }
    }
    summary.add({rows, times, group.front().entry().keys}, tallies, {});
  }

  Arena* arena_;
  const IndexDefinition& definition_;
  Vector<Member> members_;
};

}  // namespace

Verdict summarize_place(const ZoneView& view, Place place, const IndexDefinition& definition,
                        size_t most_bytes, SummaryWriter& summary) {
  // Beside its bytes, an entry takes this much while it is sorted.
  constexpr size_t kMemoryOfAnEntry = 256;
  Vector<Place> parts(call_arena());
  size_t memory = 0;
  for (unsigned child = 0; child < Place::kChildren; ++child) {
    view.for_each_trusted(place.child(child), [&](Place part) {
      parts.push_back(part);
      memory += view.zone()[part].bytes + view.zone()[part].entries * kMemoryOfAnEntry;
    });
  }
  Coarsener coarsener(call_arena(), definition);
  if (memory > most_bytes / 2 || !std::all_of(parts.begin(), parts.end(), [&](Place part) {
        return coarsener.take(view, part);
      })) {
    return Verdict::kUnfinished;
  }
  // A query that can't use entries of a day, or of all time, turns to the finer summaries.
  const int64 finest = view.options().grain;
  for (const int64 grain : {finest, std::max(finest, USECS_PER_DAY), Buckets::kEndless}) {
    if (coarsener.group_by(grain)) {
      coarsener.merge_into(summary);
      return Verdict::kWorthKeeping;
    }
  }
  return Verdict::kNotWorthIt;
}

}  // namespace sketch::pg
