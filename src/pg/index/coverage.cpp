#include "pg/index/coverage.h"

namespace sketch::pg {

Coverage Coverage::of(Relation table, Relation index, uint32 most_zones) {
  ZoneView view(call_arena(), table, index);
  Coverage found{};
  found.options = view.options();
  found.table_pages = view.table_pages();
  const uint64 looked_at = std::min(view.zones(), most_zones);
  double pages_seen = 0;
  for (uint64 i = 0; i < looked_at; ++i) {
    view.read((2 * i + 1) * view.zones() / (2 * looked_at));
    pages_seen += view.pages_of(Place::whole_zone()).size();
    found.reach.widen({view.zone().earliest, view.zone().latest});
    view.for_each_trusted(Place::whole_zone(),
                          [&](Place place) { found.coarsest.add(view.zone()[place]); });
    for (Place range{0, 0}; range.number < Place::kRanges; ++range.number) {
      const Slot& slot = view.zone()[range];
      if (view.is_trusted(range)) {
        found.summarized_pages += view.summarized_pages(range);
        found.finest.add(slot);
        found.share_of_grain += slot.share_of_grain;
      } else if (slot.state == Slot::State::kDeclined) {
        found.declined_pages += view.pages_before_end(range).size();
      }
    }
  }
  found.share_of_grain /= UINT8_MAX * std::max(found.finest.summaries, 1.0);
  for (double* sum : {&found.summarized_pages, &found.declined_pages, &found.finest.summaries,
                      &found.finest.entries, &found.finest.bytes, &found.coarsest.summaries,
                      &found.coarsest.entries, &found.coarsest.bytes}) {
    *sum *= found.table_pages / std::max(pages_seen, 1.0);
  }
  return found;
}

}  // namespace sketch::pg
