#include "pg/index_scan/forecast.h"

#include <cmath>

#include "pg/index/coverage.h"
#include "pg/index/method.h"
#include "pg/index_scan/match.h"
#include "pg/index_scan/steadiness.h"

extern "C" {
#include <access/genam.h>
#include <access/table.h>
#include <optimizer/cost.h>
#include <parser/parsetree.h>
}

namespace sketch::pg {
namespace {

constexpr uint32 kZonesToLookAt = 8;
constexpr int kSpansToTry = 24;

// These are in rows of a sequential scan, of which the batched scan takes two for the price of one.
constexpr double kRowsForASummary = 200;
constexpr double kRowsForAnEntry = 4;
constexpr double kRowsForAChain = 12;
constexpr double kRowsForATally = 12;
constexpr double kRowsForAByte = 0.1;

// A link fails only on a bad constant, such as an unknown time zone. It holds no resource, so its
// error can be dropped. The query itself raises that error, if a row gets so far.
Chain::Outcome try_span(const Chain& chain, TimeSpan span) {
  try {
    return server([&](MayRaise raise) { return chain.over(raise, span, nullptr); });
  } catch (const ServerError&) {
    const int category = ERRCODE_TO_CATEGORY(server([] { return CopyErrorData()->sqlerrcode; }));
    if (category != ERRCODE_DATA_EXCEPTION && category != ERRCODE_FEATURE_NOT_SUPPORTED) {
      throw;
    }
    FlushErrorState();
    return Chain::Outcome::kMayDiffer;
  }
}

// Tries spans of the usual length in the latest buckets, to see how often the chain can't decide.
double undecided_share(const Chain& chain, const IndexDefinition& definition,
                       const Coverage& coverage) {
  Buckets buckets(definition.times[chain.time_key()].base_type, coverage.options.grain);
  const auto length = static_cast<double>(buckets.length() - 1);
  const double span = coverage.share_of_grain * length;
  const bool knows_reach = chain.time_key() == 0 && !coverage.reach.is_null();
  const double reach =
      knows_reach ? static_cast<double>(coverage.reach.latest) - coverage.reach.earliest : 0;
  // A bound may well lie outside all the rows, so it is never taken to cost more than this.
  constexpr double kMostForAnEdge = 0.25;
  const double for_an_edge = std::min(kMostForAnEdge, span / (reach + 1));
  const int64 latest = buckets.start_of(knows_reach ? coverage.reach.latest : 0);
  double undecided = 0;
  for (int i = 0; i < kSpansToTry; ++i) {
    const auto start =
        latest - i * buckets.length() + std::llround((length - span) * i / kSpansToTry);
    const Chain::Outcome outcome =
        try_span(chain, {start, start + static_cast<int64>(std::ceil(span))});
    undecided += outcome == Chain::Outcome::kMayDiffer    ? 1
                 : outcome == Chain::Outcome::kUnknown    ? 0.5
                 : outcome == Chain::Outcome::kUpToAnEdge ? for_an_edge
                                                          : 0;
  }
  return undecided / kSpansToTry;
}

std::optional<IndexForecast> forecast_for(const IndexMatch& match, const Coverage& coverage,
                                          const RelOptInfo& table) {
  const IndexDefinition& definition = match.definition;
  QualCost evaluation{};
  const List* chains = server([&](MayRaise raise) {
    List* expressions = match.deciding_expressions(raise);
    cost_qual_eval(&evaluation, expressions, nullptr);
    return Steadiness(raise, as<Expr>(expressions), definition.times.size(), nullptr).chains(raise);
  });
  double decided = 1;
  for (const Chain* chain : Each<Chain>(chains)) {
    decided = std::min(decided, 1 - undecided_share(*chain, definition, coverage));
  }
  if (coverage.summarized_pages == 0 || decided == 0) {
    return std::nullopt;
  }
  const double tallies = std::count_if(match.outputs.begin(), match.outputs.end(), [](auto& each) {
    return each.from == IndexMatch::Output::From::kTally;
  });
  // A coarser summary may have merged the times that the query tells apart.
  const Coverage::Size& size = chains == NIL ? coverage.coarsest : coverage.finest;
  const double passing = std::min(1.0, table.rows / std::max(table.tuples, 1.0));
  const double bytes = size.bytes * tallies / std::max<double>(definition.measures.size(), 1);
  const double rows = size.summaries * kRowsForASummary +
                      size.entries * (kRowsForAnEntry + kRowsForAChain * list_length(chains)) +
                      passing * (size.entries * tallies * kRowsForATally + bytes * kRowsForAByte);
  return IndexForecast{
      InvalidOid, 1 - decided * coverage.summarized_pages / coverage.table_pages,
      passing * size.entries, rows * cpu_tuple_cost + size.entries * evaluation.per_tuple,
      std::max(1.0, coverage.table_pages / (Place::kChildren * coverage.options.pages_per_range))};
}

std::optional<IndexForecast> forecast_for(Relation table, Relation index, const RelOptInfo& rel,
                                          const ScanPlan& plan) {
  const IndexDefinition definition(call_arena(), index, static_cast<int>(rel.relid));
  const IndexMatch* match = IndexMatch::of(call_arena(), definition, plan, nullptr);
  if (match == nullptr) {
    return std::nullopt;
  }
  return forecast_for(*match, Coverage::of(table, index, kZonesToLookAt), rel);
}

}  // namespace

bool has_sketch_index(const RelOptInfo& table) {
  return any_in<IndexOptInfo>(table.indexlist,
                              [](const IndexOptInfo* index) { return is_sketch_index(*index); });
}

// The planner holds locks on the table and on its indexes.
List* forecast_indexes(const PlannerInfo* root, const RelOptInfo& table, const ScanPlan& plan) {
  List* forecasts = NIL;
  for (const IndexOptInfo* candidate : Each<IndexOptInfo>(table.indexlist)) {
    if (!is_sketch_index(*candidate)) {
      continue;
    }
    Relation heap = table_open(planner_rt_fetch(table.relid, root)->relid, NoLock);
    Relation index = index_open(candidate->indexoid, NoLock);
    if (auto forecast = guarded([&] { return forecast_for(heap, index, table, plan); })) {
      forecast->index = candidate->indexoid;
      forecasts = lappend(forecasts, new (palloc(sizeof(IndexForecast))) IndexForecast(*forecast));
    }
    index_close(index, NoLock);
    table_close(heap, NoLock);
  }
  return forecasts;
}

}  // namespace sketch::pg
