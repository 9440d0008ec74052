#include "pg/scan/whole_table.h"

extern "C" {
#include <access/tableam.h>
}

namespace sketch::pg {
namespace {

class WholeTable final : public PageSource {
 public:
  static constexpr const char* kName = "SketchScan";

  explicit WholeTable(const ScanParts& parts)
      : node_(parts.scan.ps),
        page_(parts.page),
        table_(parts.scan.ss_currentRelation),
        snapshot_(parts.scan.ps.state->es_snapshot),
        arena_(parts.arena) {}

  Found advance() override {
    // A parallel scan has begun by now, unless the plan ended up with no workers.
    if (scan_ == nullptr) {
      scan_ = server_in(arena_,
                        [&](MayRaise) { return table_beginscan(table_, snapshot_, 0, nullptr); });
    }
    const bool has_page = server([&](MayRaise raise) { return page_.next_page(raise, scan_); });
    return has_page ? Found::kPage : Found::kNothing;
  }

  void restart() override {
    if (scan_ != nullptr) {
      server([&] { table_rescan(scan_, nullptr); });
    }
  }

  void end(MayRaise) override {
    if (scan_ != nullptr) {
      table_endscan(scan_);
    }
  }

  size_t shared_size(MayRaise) override { return table_parallelscan_estimate(table_, snapshot_); }

  void share(MayRaise, void* shared) override {
    table_parallelscan_initialize(table_, as<ParallelTableScanDescData>(shared), snapshot_);
  }

  void share_again(MayRaise, void* shared) override {
    table_parallelscan_reinitialize(table_, as<ParallelTableScanDescData>(shared));
  }

  void join(MayRaise, void* shared) override {
    scan_ = table_beginscan_parallel(table_, as<ParallelTableScanDescData>(shared));
  }

  void count_aggregated(size_t rows) override { InstrCountFiltered2(&node_, rows); }

  void explain(MayRaise, ExplainState* output) const override {
    if (const Instrumentation* counts = node_.instrument;
        output->analyze && counts != nullptr && counts->nloops > 0) {
      ExplainPropertyFloat("Rows Aggregated", nullptr, counts->nfiltered2 / counts->nloops, 0,
                           output);
    }
  }

 private:
  PlanState& node_;
  PageReader& page_;
  Relation table_;
  Snapshot snapshot_;
  Arena* arena_;
  TableScanDesc scan_ = nullptr;
};

}  // namespace

const CustomScanMethods kScanMethods = scan_methods_of<WholeTable>();

}  // namespace sketch::pg
