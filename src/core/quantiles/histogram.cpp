#include "core/quantiles/histogram.h"

namespace sketch::quantiles {
namespace {

// Each bar takes the rows that the bars before it have left, up to some value.
class Chart {
 public:
  explicit Chart(const Distribution& values) : values_(values), bars_(values.arena()) {}

  void add_excluding(double low, double high) { add(low, high, key_of(high) - 1); }
  void add_including(double low, double high) { add(low, high, key_of(high)); }

  void add_if_occurred(double value) {
    if (rows_through(key_of(value)) > counted_) {
      add_including(value, value);
    }
  }

  Vector<Bar> take() { return std::move(bars_); }

 private:
  uint64_t rows_through(uint64_t key) const { return values_.count_through(key).rows.estimate; }

  void add(double low, double high, uint64_t last_key) {
    poll_at(bars_.size());
    const uint64_t through = rows_through(last_key);
    bars_.push_back({low, high, static_cast<int64_t>(through - std::exchange(counted_, through))});
  }

  const Distribution& values_;
  Vector<Bar> bars_;
  uint64_t counted_ = 0;
};

}  // namespace

Vector<Bar> even_bars(const Distribution& values, size_t bars) {
  Chart chart(values);
  chart.add_if_occurred(-INFINITY);
  const uint64_t first = values.count_through(key_of(-INFINITY)).rows.estimate + 1;
  const uint64_t last = values.count_through(key_of(INFINITY) - 1).rows.estimate;
  if (first <= last) {
    const double least = values.at_place(first).lower;
    const double greatest = values.at_place(last).upper;
    double low = least;
    for (size_t bar = 1; bar < bars; ++bar) {
      const double share = static_cast<double>(bar) / static_cast<double>(bars);
      if (const double high = std::lerp(least, greatest, share); high > low) {
        chart.add_excluding(std::exchange(low, high), high);
      }
    }
    chart.add_including(low, greatest);
  }
  chart.add_if_occurred(INFINITY);
  chart.add_if_occurred(NAN);
  return chart.take();
}

void check_edges(std::span<const double> edges) {
  check_range("the number of edges", static_cast<double>(edges.size()), 0, kMostBars);
  for (size_t i = 0; i < edges.size(); ++i) {
    if (std::isnan(edges[i])) {
      throw Error(Fault::kBadParameter, "edges must not be NaN");
    }
    if (i > 0 && edges[i] <= edges[i - 1]) {
      throw Error(Fault::kBadParameter, "edges must be in ascending order, with no repeats")
          .with_detail("Edge %zu is %.15g, and the one before it is %.15g.", i + 1, edges[i],
                       edges[i - 1]);
    }
  }
}

Vector<Bar> bars_between(const Distribution& values, std::span<const double> edges) {
  Chart chart(values);
  double low = -INFINITY;
  for (const double edge : edges) {
    chart.add_excluding(std::exchange(low, edge), edge);
  }
  chart.add_including(low, INFINITY);
  chart.add_if_occurred(NAN);
  return chart.take();
}

}  // namespace sketch::quantiles
