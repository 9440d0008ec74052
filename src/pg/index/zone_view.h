// Which summaries of a zone may be trusted. README.md in this folder says why.
#pragma once

#include <bitset>

#include "pg/index/directory.h"
#include "pg/index/visible_pages.h"

namespace sketch::pg {

class ZoneView {
 public:
  // It takes the table to have the size that it has now.
  ZoneView(Arena* arena, Relation table, Relation index);

  const Directory& directory() const { return directory_; }
  const IndexOptions& options() const { return options_; }
  uint64 table_pages() const { return table_pages_; }
  uint32 zones() const;

  // Looks at a zone, or at 16 of its ranges. The methods below take only places within that scope.
  void read(uint32 number, Place scope = Place::whole_zone());

  uint32 number() const { return number_; }
  const Zone& zone() const { return zone_; }
  VisiblePages& visible() { return visible_; }
  // Those of its pages that the table has.
  PageRun pages_of(Place place) const;
  // The pages that a range's slot accounts for, with their holes.
  PageRun pages_before_end(Place range) const;

  // True if the same pages of a range are all-visible as when its slot was filled.
  bool is_unchanged(Place range) const { return is_unchanged_[range.number]; }
  bool is_trusted(Place place) const;
  // How many pages a trusted summary stands for.
  uint64 summarized_pages(Place place) const;

  // Calls visit(run) for the pages of a place that its trusted summary leaves out.
  template <class Visit>
  void for_each_run_left_out(Place place, Visit visit) const {
    for (unsigned range = place.first_range(); range < place.end_range(); ++range) {
      const PageRun before_end = pages_before_end({0, range});
      visible_.for_each_run(before_end, false, visit);
      visit(PageRun{before_end.end, pages_of({0, range}).end});
    }
  }

  // Calls visit(place) for the coarsest trusted summaries within a place.
  template <class Visit>
  void for_each_trusted(Place place, Visit visit) const {
    if (is_trusted(place)) {
      return visit(place);
    }
    for (unsigned child = 0; place.level > 0 && child < Place::kChildren; ++child) {
      for_each_trusted(place.child(child), visit);
    }
  }

 private:
  Relation table_;
  Directory directory_;
  IndexOptions options_;
  uint64 table_pages_;

  uint32 number_ = 0;
  VisiblePages visible_;
  Zone zone_;
  std::bitset<Place::kRanges> is_unchanged_;
};

}  // namespace sketch::pg
