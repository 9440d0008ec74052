// The methods that every class has.
#pragma once

#include "binding/adding.h"
#include "binding/answers.h"
#include "binding/classes.h"
#include "binding/describing.h"
#include "binding/merging.h"
#include "binding/quick_method.h"
#include "binding/storing.h"

namespace sketch::python {

constexpr double kUsualConfidence = 0.95;

// Unlike the default, this refuses a number that would lose its fraction.
inline py::arg integer_arg(const char* name) { return py::arg(name).noconvert(); }

// choose(the sketch's own parameters) gives the new ones.
template <Sketch T, class Choose>
void resize(Held<T>& held, Choose choose) {
  const typename T::Parameters wanted = choose(held.or_empty().parameters());
  held.change([&](std::optional<T>& sketch) { resize_to(kHeap, sketch, wanted); });
}

template <Decaying T>
void scale(Held<T>& held, double factor) {
  check_factor(factor);
  held.change([&](std::optional<T>& sketch) {
    if (sketch) {
      sketch->scale(factor);
    }
  });
}

template <Sketch T>
void define_adding(py::class_<Held<T>>& owner) {
  if constexpr (Unweighted<T>) {
    define_quick<T, add<T>>(owner, "add",
                            "add($self, item, /)\n--\n\nAdds an item. None is skipped.");
    owner.def(
        "update", [](Held<T>& held, const py::object& items) { update(held, items, py::none()); },
        py::arg("items"), "Adds each item of an iterable or a NumPy array.");
  } else {
    define_quick<T, add_weighted<T>>(
        owner, "add", "add($self, item, /, weight=1)\n--\n\nAdds an item. None is skipped.");
    owner.def("update", update<T>, py::arg("items"), py::arg("weights") = py::none(),
              "Adds each item of an iterable or a NumPy array. A mapping's values are weights.");
  }
}

// repr() shows the fields of info() that are named in `shown`.
template <Sketch T>
py::class_<Held<T>> define_class(py::module_& module, const char* name, const char* documentation,
                                 std::vector<const char*> shown) {
  // Python lets __class__ be changed between classes of one layout, which would read one type of
  // sketch as another. Extra bytes give each class a layout of its own.
  const py::custom_type_setup own_layout(
      [](PyHeapTypeObject* type) { type->ht_type.tp_basicsize += sizeof(void*); });
  py::class_<Held<T>> owner(module, name, documentation, own_layout, py::module_local());
  Held<T>::type = py::detail::get_type_info(typeid(Held<T>));
  owner.attr("__module__") = "pgsketch";
  // Python's own errors would otherwise name the private module.
  Held<T>::type->type->tp_name = name;

  define_adding(owner);
  define_storage(owner);
  define_merging(owner);
  define_descriptions(owner, std::move(shown));
  if constexpr (Decaying<T> || TakesValues<T>) {
    owner.def(
        "total",
        [](Held<T>& held) {
          return held.in_place(
              [](const std::optional<T>& sketch) { return sketch ? sketch->total() : 0; });
        },
        "The sum of all the weights.");
  }
  if constexpr (Decaying<T>) {
    owner.def("scale", scale<T>, py::arg("factor"),
              "Multiplies every count by a factor from 0 to 1.");
  }
  owner.def("copy", &Held<T>::copy);
  owner.def(
      "__eq__", [](Held<T>& a, Held<T>& b) { return a.encoded() == b.encoded(); },
      py::is_operator());
  owner.def("__bool__", &Held<T>::has_items);
  return owner;
}

}  // namespace sketch::python
