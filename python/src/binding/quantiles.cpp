#include "binding/generic.h"
#include "core/quantiles/distance.h"
#include "core/quantiles/histogram.h"
#include "core/quantiles/info.h"
#include "core/quantiles/mean.h"

namespace sketch::python {
namespace {

using quantiles::Distribution;

// Gives ask(distribution), or nothing for a sketch with no values.
template <class Ask>
auto of_values(Held<Quantiles>& held, Ask ask) {
  return held.has_items() ? std::optional(ask(held.derived<Distribution>())) : std::nullopt;
}

template <class Found>
py::object bounds_or_none(const std::optional<Found>& found) {
  return found ? bounds_answer(*found) : py::none();
}

std::optional<Bounds<double>> bounds_at(Held<Quantiles>& held, double fraction) {
  quantiles::check_fraction(fraction);
  return of_values(held, [&](const Distribution& values) { return values.at(fraction); });
}

std::optional<double> value_at(Held<Quantiles>& held, double fraction) {
  const auto found = bounds_at(held, fraction);
  return found ? std::optional(found->estimate) : std::nullopt;
}

std::vector<std::optional<double>> values_at(Held<Quantiles>& held,
                                             const std::vector<double>& fractions) {
  std::vector<std::optional<double>> values(fractions.size());
  std::transform(fractions.begin(), fractions.end(), values.begin(),
                 [&](double each) { return value_at(held, each); });
  return values;
}

std::optional<CautiousBounds> rank_of(Held<Quantiles>& held, double value) {
  return of_values(held, [&](const Distribution& values) { return values.rank(value); });
}

std::optional<double> mean(Held<Quantiles>& held, double from, double to) {
  const quantiles::Span span(from, to);
  return of_values(held, [&](const Distribution& values) { return quantiles::mean(values, span); });
}

py::object distance(Held<Quantiles>& a, Held<Quantiles>& b) {
  if (!b.has_items()) {
    return py::none();
  }
  return bounds_or_none(of_values(a, [&](const Distribution& values) {
    return quantiles::distance(values, b.derived<Distribution>());
  }));
}

template <class Divide>
py::list bars_of(Held<Quantiles>& held, Divide divide) {
  return list_of(
      of_values(held, divide).value_or(Vector<quantiles::Bar>(kHeap)),
      [](const quantiles::Bar& bar) { return answer("Bar", bar.low, bar.high, bar.count); });
}

py::list even_histogram(Held<Quantiles>& held, int64_t bars) {
  quantiles::check_bars(bars);
  return bars_of(held, [&](const Distribution& values) { return even_bars(values, bars); });
}

py::list histogram_between(Held<Quantiles>& held, const std::vector<double>& edges) {
  quantiles::check_edges(edges);
  return bars_of(held, [&](const Distribution& values) { return bars_between(values, edges); });
}

}  // namespace

void define_quantiles(py::module_& module) {
  using Self = Held<Quantiles>;
  define_class<Quantiles>(module, "Quantiles", "Tells the value at any fraction of a distribution.",
                          {"buckets", "total"})
      .def(py::init([](int64_t buckets) { return Self(QuantilesParameters(buckets)); }),
           integer_arg("buckets") = QuantilesParameters::kDefaultBuckets)
      .def(
          "resize",
          [](Self& self, int64_t buckets) {
            resize(self, [&](QuantilesParameters /*own*/) { return QuantilesParameters(buckets); });
          },
          integer_arg("buckets"))
      .def("at", values_at, py::arg("fractions"), "The value at each of some fractions.")
      .def("at", value_at, py::arg("fraction"), "The value at a fraction from 0 to 1.")
      .def(
          "bounds",
          [](Self& self, double fraction) { return bounds_or_none(bounds_at(self, fraction)); },
          py::arg("fraction"), "The value at a fraction, with bounds.")
      .def(
          "rank",
          [](Self& self, double value) {
            return rank_of(self, value).value_or(CautiousBounds()).estimate;
          },
          py::arg("value"),
          "The share of the values that are at or below this one; None within a spike.")
      .def(
          "rank_bounds",
          [](Self& self, double value) { return bounds_or_none(rank_of(self, value)); },
          py::arg("value"), "The same share, with bounds.")
      .def("avg", mean, py::arg("from_fraction") = 0.0, py::arg("to_fraction") = 1.0,
           "The mean of the values between two fractions.")
      .def("distance", distance, py::arg("other"), "How far two distributions differ, from 0 to 1.")
      .def("histogram", even_histogram, integer_arg("bars") = 20, "Bars of equal width.")
      .def("histogram", histogram_between, py::arg("edges"),
           "Bars below, between and above the edges.");
}

}  // namespace sketch::python
