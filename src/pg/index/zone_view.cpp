#include "pg/index/zone_view.h"

namespace sketch::pg {

ZoneView::ZoneView(Arena* arena, Relation table, Relation index)
    : table_(table),
      directory_(index),
      options_(server([&](MayRaise raise) { return directory_.options(raise); })),
      table_pages_(server([&] { return RelationGetNumberOfBlocks(table); })),
      visible_(arena) {}

uint32 ZoneView::zones() const {
  const uint64 pages_in_a_zone = Place::kRanges * options_.pages_per_range;
  return (table_pages_ + pages_in_a_zone - 1) / pages_in_a_zone;
}

void ZoneView::read(uint32 number, Place scope) {
  number_ = number;
  // The map comes first. VACUUM drops a summary before it marks a changed page all-visible, so a
  // summary that is still there afterwards is up to date.
  visible_.read(table_, pages_of(scope));
  server([&](MayRaise raise) { directory_.read(raise, number, zone_); });
  for (unsigned range = scope.first_range(); range < scope.end_range(); ++range) {
    is_unchanged_[range] =
        zone_[{0, range}].holes == visible_.holes_in(pages_before_end({0, range}));
  }
}

PageRun ZoneView::pages_of(Place place) const {
  const auto start_of = [&](unsigned range) {
    return std::min((uint64{number_} * Place::kRanges + range) * options_.pages_per_range,
                    table_pages_);
  };
  return {start_of(place.first_range()), start_of(place.end_range())};
}

// VACUUM may have cut pages off the table since. They had no rows, or the slot would be empty.
PageRun ZoneView::pages_before_end(Place range) const {
  const PageRun pages = pages_of(range);
  return {pages.first, std::min(pages.first + zone_[range].end, pages.end)};
}

bool ZoneView::is_trusted(Place place) const {
  bool is_trusted = zone_[place].is_ready();
  for (unsigned range = place.first_range(); is_trusted && range < place.end_range(); ++range) {
    is_trusted = is_unchanged_[range];
  }
  return is_trusted;
}

uint64 ZoneView::summarized_pages(Place place) const {
  uint64 pages = pages_of(place).size();
  for_each_run_left_out(place, [&](PageRun run) { pages -= run.size(); });
  return pages;
}

}  // namespace sketch::pg
