#include "binding/generic.h"
#include "core/sample/info.h"

namespace sketch::python {
namespace {

py::list sampled_items(Held<Sample>& held) {
  const Sample stored = held.as_stored();
  py::list items;
  stored.for_each([&](Bytes label, int64_t weight) {
    items.append(
        answer("Sampled", item_of(stored.family(), label), weight, stored.rate().stands_for()));
  });
  return items;
}

py::object count_from(Held<Sample>& held, int64_t at_least, double confidence) {
  const Vector<uint8_t> bytes = held.encoded();
  const auto view = open_view<Sample>(Bytes(bytes));
  return bounds_answer(
      held.or_empty().rate().bounds(view ? view->count_from(at_least) : 0, confidence));
}

py::object bounds_of_matches(Held<Sample>& held, double matches, double confidence) {
  const Sample& sketch = held.or_empty();
  return bounds_answer(
      sketch.rate().bounds(sample::checked_matches(matches, sketch.size()), confidence));
}

}  // namespace

[[gnu::always_inline]] inline void add_item(Sample& sketch, Room& /*room*/, Canonical item,
                                            uint64_t weight) {
  check_listable(item);
  std::string buffer;
  sketch.add(item.hashed(), weight, [&] {
    return Label{sample::is_kept_canonical(item.family) ? item.bytes : label_of(item, buffer)};
  });
}

void define_sample(py::module_& module) {
  using Self = Held<Sample>;
  define_class<Sample>(module, "Sample",
                       "A uniform sample of different items, with their exact weights.",
                       {"k", "family", "items"})
      .def(py::init([](int64_t k) { return Self(SampleParameters(k)); }),
           integer_arg("k") = SampleParameters::kDefaultK)
      .def(
          "resize",
          [](Self& self, int64_t k) {
            resize(self, [&](SampleParameters /*own*/) { return SampleParameters(k); });
          },
          integer_arg("k"))
      .def("items", sampled_items, "The sampled items.")
      .def("count", count_from, integer_arg("at_least") = 0,
           py::arg("confidence") = kUsualConfidence,
           "How many of all the items have at least this weight.")
      .def("bounds", bounds_of_matches, py::arg("matches"),
           py::arg("confidence") = kUsualConfidence,
           "How many of all the items have a property that this many of the sampled ones have.");
}

}  // namespace sketch::python
