#include "binding/generic.h"
#include "core/foreign/systems.h"
#include "core/hll/info.h"
#include "core/hll/overlap.h"
#include "core/items/number.h"

namespace sketch::python {
namespace {

// Adds an item as the system of the sketch's scheme would hash it.
[[gnu::noinline]] void add_foreign_item(Hll& sketch, Canonical item) {
  const bool is_integer = is_bigint(item.family, item.bytes);
  if (!is_integer && item.family != Family::kText && item.family != Family::kBytea) {
    throw Error(Fault::kWrongType, "an hll of the %s scheme takes only a 64-bit int, str or bytes",
                name_of(sketch.scheme()));
  }
  const std::optional<uint64_t> hash =
      is_integer ? foreign_hash(sketch.scheme(), load_as<int64_t>(item.bytes.data()))
                 : foreign_hash(sketch.scheme(), item.bytes);
  if (hash) {
    sketch.add_foreign(*hash);
  }
}

// None is an empty set.
Hll set_in(py::handle object) {
  Held<Hll>* held = sketch_or_none<Hll>(object);
  return held != nullptr ? held->or_empty() : Hll(kHeap, HllParameters());
}

Vector<Hll> sets_in(py::handle iterable, const char* name) {
  Vector<Hll> sketches(kHeap);
  Iterator each(iterable);
  while (const py::object next = each.next()) {
    hll::Overlap::check_count(name, sketches.size() + 1);
    sketches.push_back(set_in(next));
  }
  return sketches;
}

template <class Found>
py::object whole_bounds(Found found) {
  return answer("Bounds", whole(found.lower), whole(found.estimate), whole(found.upper));
}

py::object overlap(const py::object& all_of, const py::object& none_of, double confidence) {
  const Vector<Hll> sketches = sets_in(all_of, "all_of");
  const Hll excluded = set_in(none_of);
  hll::Overlap found(kHeap, sketches, &excluded);
  return whole_bounds(found.told(found.bounds(confidence)));
}

py::list funnel(const py::object& steps, double confidence) {
  return list_of(hll::funnel(kHeap, sets_in(steps, "steps"), confidence),
                 whole_bounds<CautiousBounds>);
}

}  // namespace

[[gnu::always_inline]] inline void add_item(Hll& sketch, Room& /*room*/, Canonical item,
                                            uint64_t /*weight*/) {
  if (sketch.needs_whole_items()) [[unlikely]] {
    add_foreign_item(sketch, item);
  } else {
    sketch.add(item.hashed());
  }
}

template <>
std::optional<Hll> accept<Hll>(Bytes value) {
  std::optional<Hll> imported = hll::import_foreign(kHeap, value);
  return imported ? imported : validate<Hll>(kHeap, value);
}

void define_hll(py::module_& module) {
  using Self = Held<Hll>;
  define_class<Hll>(module, "Hll", "Counts different items.", {"log2m", "family", "cardinality"})
      .def(py::init([](std::optional<int64_t> log2m) {
             return Self(log2m ? HllParameters(*log2m) : HllParameters());
           }),
           integer_arg("log2m") = py::none())
      .def(
          "resize",
          [](Self& self, int64_t log2m) {
            resize(self, [&](HllParameters own) { return HllParameters(log2m, own.scheme()); });
          },
          integer_arg("log2m"))
      .def(
          "cardinality", [](Self& self) { return whole(self.or_empty().estimate().whole()); },
          "How many different items.")
      .def(
          "bounds",
          [](Self& self, double confidence) {
            return whole_bounds(self.or_empty().estimate().bounds(confidence));
          },
          py::arg("confidence") = kUsualConfidence, "How many different items, with bounds.")
      .def(
          "jaccard",
          [](Self& self, Self& other) {
            return hll::told_jaccard(kHeap, self.or_empty(), other.or_empty());
          },
          py::arg("other"), "The items in both, as a share of those in either.")
      .def_static("overlap", overlap, py::arg("all_of"), py::arg("none_of") = py::none(),
                  py::arg("confidence") = kUsualConfidence,
                  "How many items are in every sketch of all_of, and not in none_of.")
      .def_static("funnel", funnel, py::arg("steps"), py::arg("confidence") = kUsualConfidence,
                  "How many items are in the first step, in both of the first two, and so on.");
}

}  // namespace sketch::python
