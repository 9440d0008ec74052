// Topk and Cms, which both tell how often items occurred.

#include "binding/generic.h"
#include "core/cms/info.h"
#include "core/topk/changes.h"
#include "core/topk/info.h"

namespace sketch::python {
namespace {

template <Sketch T>
py::object count_bounds(Held<T>& held, const py::object& item) {
  return bounds_answer(probe(held, item, [](T& sketch, uint64_t hash) {
    sketch.settle();
    return sketch.bounds(hash);
  }));
}

py::list ranked(Family family, const Vector<Topk::Ranked>& rows) {
  return list_of(rows, [&, rank = 0](const Topk::Ranked& each) mutable {
    const auto [lower, estimate, upper] = each.count;
    return answer("Ranked", ++rank, item_of(family, each.label), estimate, lower, upper,
                  each.guaranteed);
  });
}

py::list top_items(Held<Topk>& held, std::optional<int64_t> n) {
  const Topk stored = held.as_stored();
  return ranked(stored.family(), best_of(kHeap, stored, n));
}

py::list items_above(Held<Topk>& held, double share) {
  const Topk stored = held.as_stored();
  return ranked(stored.family(), stored.above(kHeap, share));
}

py::list changes(Held<Topk>& first, Held<Topk>& second, std::optional<int64_t> n) {
  const Topk before = first.as_stored();
  const Topk after = second.as_stored();
  const Family family = before.empty() ? after.family() : before.family();
  return list_of(topk::changes(kHeap, before, after, n), [&](const topk::Change& each) {
    return answer("Change", item_of(family, each.label), each.certain(), each.lower, each.upper);
  });
}

py::list candidates(Held<Cms>& held, std::optional<int64_t> n) {
  const Cms stored = held.as_stored();
  return list_of(best_of(kHeap, stored, n), [&, rank = 0](const Cms::Ranked& each) mutable {
    return answer("Candidate", ++rank,
                  each.label ? item_of(stored.family(), *each.label) : py::none(), each.frequency);
  });
}

py::object frequency(Held<Cms>& held, py::handle item) {
  return py::int_(probe(held, item, [](Cms& sketch, uint64_t hash) {
    sketch.settle();
    return sketch.frequency(hash);
  }));
}

void subtract(Held<Cms>& held, Held<Cms>& other) {
  if (const Cms& part = other.or_empty(); !part.empty()) {
    held.change([&](std::optional<Cms>& sketch) {
      (sketch ? *sketch : sketch.emplace(kHeap, CmsParameters())).subtract(part);
    });
  }
}

}  // namespace

void define_topk(py::module_& module) {
  using Self = Held<Topk>;
  define_class<Topk>(module, "Topk", "Finds the most frequent items.",
                     {"k", "capacity", "family", "total"})
      .def(py::init([](int64_t k, std::optional<int64_t> capacity) {
             return Self(TopkParameters(k, capacity));
           }),
           integer_arg("k") = TopkParameters::kDefaultK, integer_arg("capacity") = py::none())
      .def(
          "resize",
          [](Self& self, int64_t k, std::optional<int64_t> capacity) {
            resize(self, [&](const TopkParameters& own) { return own.resized(k, capacity); });
          },
          integer_arg("k"), integer_arg("capacity") = py::none())
      .def("items", top_items, integer_arg("n") = py::none(),
           "The n most frequent items, by default k.")
      .def("above", items_above, py::arg("share"),
           "Every item that may have more than this share of the total.")
      .def("changes", changes, py::arg("after"), integer_arg("n") = py::none(),
           "The items that have risen or fallen most from this sketch to a later one.")
      .def("bounds", count_bounds<Topk>, py::arg("item"),
           "How often any item occurred, with bounds.");
}

void define_cms(py::module_& module) {
  using Self = Held<Cms>;
  auto owner = define_class<Cms>(module, "Cms", "Tells how often an item occurred.",
                                 {"epsilon", "delta", "k", "family", "total"});
  define_quick<Cms, frequency>(
      owner, "frequency",
      "frequency($self, item, /)\n--\n\nHow often the item occurred; never an undercount.");
  owner
      .def(py::init([](double epsilon, double delta, int64_t k) {
             return Self(CmsParameters(epsilon, delta, k));
           }),
           py::arg("epsilon") = CmsParameters::kDefaultEpsilon,
           py::arg("delta") = CmsParameters::kDefaultDelta, integer_arg("k") = 0)
      .def(
          "resize",
          [](Self& self, double epsilon, std::optional<double> delta, std::optional<int64_t> k) {
            resize(self, [&](const CmsParameters& own) {
              return CmsParameters(epsilon, delta.value_or(own.delta), k.value_or(own.k));
            });
          },
          py::arg("epsilon"), py::arg("delta") = py::none(), integer_arg("k") = py::none())
      .def("bounds", count_bounds<Cms>, py::arg("item"),
           "How often the item occurred, with bounds.")
      .def("items", candidates, integer_arg("n") = py::none(),
           "The n most frequent items, by default k.")
      .def(
          "inner_product",
          [](Self& self, Self& other) {
            return whole(self.or_empty().inner_product(kHeap, other.or_empty()));
          },
          py::arg("other"), "The size of the equi-join of the two.")
      .def("subtract", subtract, py::arg("other"),
           "Takes off the counts of a sketch that was merged in.");
}

}  // namespace sketch::python
