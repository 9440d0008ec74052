// Which entries a topk keeps when it is written.

#include <tuple>

#include "core/topk/topk.h"

namespace sketch {
namespace {

// A sketch with more bytes of labels is cut to its capacity. Labels can double when they are
// printed, and no value may pass 256 MB.
constexpr size_t kMostUncutLabelBytes = kMaxSketchBytes / 4;

}  // namespace

// Of two entries with equal counts, the one with the shorter label is kept, since it takes fewer
// bytes.
bool Topk::is_kept_before(const Entry& a, const Entry& b) {
  return std::tuple(b.excess, b.observed, +a.label.size, a.key) <
         std::tuple(a.excess, a.observed, +b.label.size, b.key);
}

// An item that leads a union of many periods need not lead in any one of them. So an entry is kept
// unless its count is too small to matter beside the kth. Dropping entries makes none of these
// tests stricter, so a sketch that is written twice loses nothing more.
size_t Topk::entries_needed(Vector<Entry> entries) const {
  constexpr uint64_t kNegligiblePartOfKth = 20;
  constexpr uint64_t kMostFloorPartOfKth = 4;
  constexpr size_t kUsualMost = 2048;

  // A period's leaders may never come back, so the kth count is not trusted above 1% of the total.
  // An item is then kept from 0.05% of the total, less a typical row's weight to allow for chance.
  const uint64_t typical = select(entries, entries.size() / 4, Inlined<is_better>()).observed;
  const uint64_t rare_count = total_.units / 2000;
  const uint64_t kth =
      std::min(select(entries, parameters_.k - 1, Inlined<is_better>()).observed,
               (rare_count - std::min(typical, rare_count)) * kNegligiblePartOfKth);
  if (entries.size() > parameters_.stored_size()) {
    select(entries, parameters_.stored_size(), Inlined<is_kept_before>());
    entries.resize(parameters_.stored_size());
  }
  const uint64_t least_usual_excess =
      entries.size() > kUsualMost
          ? select(entries, kUsualMost, Inlined<is_kept_before>()).excess + 1
          : 0;
  const auto is_needed = [&](const Entry& entry) {
    // A sketch is cut at every update, so the second test limits the floor that builds up.
    const bool matters = entry.observed > kth / kNegligiblePartOfKth ||
                         raised_floor(entry.excess) > kth / kMostFloorPartOfKth;
    const bool has_room = entry.excess >= least_usual_excess ||
                          entry.observed > total_.units / TopkParameters::kMostGrownEntries;
    return matters && has_room;
  };
  const auto needed_end = std::partition(entries.begin(), entries.end(), is_needed);
  if (needed_end == entries.begin()) {
    return 0;
  }
  const Entry last = *std::max_element(entries.begin(), needed_end, Inlined<is_kept_before>());
  return std::count_if(entries.begin(), entries.end(),
                       [&](const Entry& each) { return !is_kept_before(last, each); });
}

size_t Topk::entries_to_write(const Vector<Entry>& entries, Extent extent) const {
  if (extent == Extent::kWhole) {
    return entries.size();
  }
  if (labels_.bytes() > kMostUncutLabelBytes) {
    return parameters_.capacity;
  }
  const size_t least =
      extent == Extent::kPartial ? parameters_.partial_size() : parameters_.capacity;
  const bool may_grow = std::min(entries.size(), parameters_.stored_size()) > least;
  return may_grow ? std::max(entries_needed(entries), least) : least;
}

}  // namespace sketch
