// The operators that combine two sketches, and the union of many.
#pragma once

#include "binding/held.h"

namespace sketch::python {

// Merges as SQL's || does.
template <Sketch T>
void merge(std::optional<T>& into, Held<T>& held) {
  const std::optional<T>& other = held.settled();
  check_union(into, other);
  unite(kHeap, into, other);
}

template <Sketch T>
Held<T>* sketch_or_none(py::handle object) {
  if (!object.is_none() && !Held<T>::is_in(object)) {
    throw Error(Fault::kWrongType, "expected %s, not %s", Held<T>::type->type->tp_name,
                type_name_of(object));
  }
  return object.is_none() ? nullptr : &Held<T>::in(object);
}

template <Sketch T>
Held<T> union_all(const py::object& sketches) {
  std::optional<T> all;
  Iterator each(sketches);
  while (const py::object next = each.next()) {
    if (Held<T>* held = sketch_or_none<T>(next)) {
      unite(kHeap, all, held->settled());
    }
  }
  settle(all);
  return Held<T>(std::move(all));
}

// Defines a op b and a op= b from combine(a's sketch, b).
template <Sketch T, auto kCombine>
void define_operator(py::class_<Held<T>>& owner, const char* name, const char* in_place_name) {
  const auto combined = [](Held<T>& a, Held<T>& b) {
    return a.changed([&](std::optional<T>& sketch) { kCombine(sketch, b); });
  };
  owner.def(name, combined, py::is_operator());
  owner.def(
      in_place_name, [combined](Held<T>& a, Held<T>& b) -> Held<T>& { return a = combined(a, b); },
      py::is_operator(), py::return_value_policy::reference);
}

template <Sketch T>
void define_merging(py::class_<Held<T>>& owner) {
  define_operator<T, merge<T>>(owner, "__or__", "__ior__");
  // As in SQL, a NULL counts as a blank sketch.
  for (const char* name : {"__or__", "__ror__"}) {
    owner.def(
        name, [](Held<T>& held, const py::none& /*blank*/) { return held.copy(); },
        py::is_operator());
  }
  owner.def_static(
      "union_all", union_all<T>, py::arg("sketches"),
      "Merges any number of sketches, at the coarsest of their sizes. None is skipped.");
}

}  // namespace sketch::python
