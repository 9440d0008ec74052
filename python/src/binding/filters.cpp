// Bloom and Cuckoo.

#include "binding/generic.h"
#include "core/bloom/info.h"
#include "core/cuckoo/info.h"

namespace sketch::python {
namespace {

template <Sketch T>
py::object contains(Held<T>& held, py::handle item) {
  return py::bool_(
      probe(held, item, [](T& filter, uint64_t hash) { return filter.contains_so_far(hash); }));
}

py::object copies(Held<Cuckoo>& held, py::handle item) {
  return py::int_(probe(held, item, [](Cuckoo& filter, uint64_t hash) {
    return static_cast<int64_t>(filter.copies_so_far(hash));
  }));
}

py::object remove_copy(Held<Cuckoo>& held, py::handle object) {
  ItemReader reader;
  const Canonical item = reader.read(object);
  return py::bool_(held.in_place([&](std::optional<Cuckoo>& filter) {
    if (item.is_none() || !filter || !filter->remove_either(item.spellings_for(filter->family()))) {
      return false;
    }
    held.room().note_removal();
    // A filter gives up its family with its last item, but only as it settles.
    if (filter->total() == 0) {
      filter->settle();
    }
    return true;
  }));
}

void intersect(std::optional<Bloom>& filter, Held<Bloom>& other) {
  if (filter) {
    filter->intersect(other.or_empty());
  }
}

template <Sketch T>
py::class_<Held<T>> define_filter(py::module_& module, const char* name,
                                  const char* documentation) {
  using Parameters = typename T::Parameters;
  auto owner =
      define_class<T>(module, name, documentation, {"capacity", "error_rate", "family", "items"});
  define_quick<T, contains<T>>(
      owner, "__contains__",
      "__contains__($self, item, /)\n--\n\nFalse only for an item that the filter lacks.");
  owner.def(py::init([](std::optional<double> capacity, double error_rate) {
              return Held<T>(Parameters(capacity.value_or(INFINITY), error_rate));
            }),
            py::arg("capacity") = py::none(),
            py::arg("error_rate") = FilterTarget::kDefaultErrorRate);
  owner.def(
      "resize",
      [](Held<T>& self, std::optional<double> capacity, std::optional<double> error_rate) {
        resize(self, [&](const Parameters& own) {
          return Parameters(capacity.value_or(INFINITY),
                            error_rate.value_or(own.target.error_rate));
        });
      },
      py::arg("capacity"), py::arg("error_rate") = py::none());
  return owner;
}

}  // namespace

void define_filters(py::module_& module) {
  auto bloom = define_filter<Bloom>(module, "Bloom", "Tells whether an item was seen.");
  define_operator<Bloom, intersect>(bloom, "__and__", "__iand__");
  bloom.def(
      "cardinality", [](Held<Bloom>& self) { return whole(self.or_empty().cardinality()); },
      "How many different items; None after an intersection of dense filters.");

  auto cuckoo =
      define_filter<Cuckoo>(module, "Cuckoo", "Tells whether an item was seen, and not removed.");
  define_quick<Cuckoo, copies>(
      cuckoo, "copies",
      "copies($self, item, /)\n--\n\nHow many copies of the item; never an undercount.");
  define_quick<Cuckoo, remove_copy>(
      cuckoo, "remove",
      "remove($self, item, /)\n--\n\nRemoves one copy, and tells whether there was one.");
}

}  // namespace sketch::python
