// The methods that every class has.
#pragma once

#include "binding/adding.h"
#include "binding/answers.h"
#include "binding/classes.h"
#include "binding/quick_method.h"
#include "core/info.h"

namespace sketch::python {

constexpr double kUsualConfidence = 0.95;

// Unlike the default, this refuses a number that would lose its fraction.
inline py::arg integer_arg(const char* name) { return py::arg(name).noconvert(); }

template <Sketch T>
std::optional<T> accept_valid(Bytes value) {
  validate<T>(kHeap, value);
  return decode<T>(kHeap, value);
}

// A binding specializes this if its type also reads other systems' values.
template <Sketch T>
std::optional<T> accept(Bytes value) {
  return accept_valid<T>(value);
}

template <Sketch T>
Held<T> from_bytes(const py::object& data) {
  if (PyObject_CheckBuffer(data.ptr()) == 0) {
    throw Error(Fault::kWrongType, "a sketch is read from bytes, not from %s", type_name_of(data))
        .with_hint("%s", PyUnicode_Check(data.ptr())
                             ? "Select the column as ::bytea, or call pgsketch.psycopg.register()."
                             : "");
  }
  const py::bytes bytes = checked(PyBytes_FromObject(data.ptr()));
  return Held<T>(accept<T>(bytes_of(std::string_view(bytes))), Extent::kWhole);
}

template <Sketch T>
py::object to_bytes(Held<T>& held) {
  return py::bytes(text_of(held.encoded()));
}

// Merges as SQL's || does.
template <Sketch T>
void merge(std::optional<T>& into, Held<T>& held) {
  const std::optional<T>& other = held.settled();
  if constexpr (CoarsenedByUnion<typename T::Parameters>) {
    if (into && other) {
      check_accuracy_is_kept(*into, *other);
    }
  }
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

template <class Value>
py::object field_value(const Value& value) {
  if constexpr (std::same_as<Value, std::optional<FamilyName>>) {
    return value ? py::cast(value->data()) : py::none();
  } else {
    return py::cast(value);
  }
}

template <Sketch T>
py::dict describe(const std::optional<T>& sketch, size_t bytes) {
  const auto fields = fields_of(Info<T>(sketch, bytes));
  py::dict described;
  std::apply([&](const auto&... each) { ((described[each.name] = field_value(each.value)), ...); },
             fields);
  return described;
}

// Defines a op b and a op= b from combine(a's sketch, b).
template <Sketch T, auto kCombine>
void define_operator(py::class_<Held<T>>& owner, const char* name, const char* in_place_name) {
  const auto combined = [](Held<T>& a, Held<T>& b) {
    std::optional<T> result = a.settled();
    kCombine(result, b);
    settle(result);
    return Held<T>(std::move(result));
  };
  owner.def(name, combined, py::is_operator());
  owner.def(
      in_place_name, [combined](Held<T>& a, Held<T>& b) -> Held<T>& { return a = combined(a, b); },
      py::is_operator(), py::return_value_policy::reference);
}

// choose(the sketch's own parameters) gives the new ones.
template <Sketch T, class Choose>
void resize(Held<T>& held, Choose choose) {
  const typename T::Parameters wanted = choose(held.or_empty().parameters());
  held.change([&](std::optional<T>& sketch) {
    if (!sketch || sketch->parameters() != wanted) {
      (sketch ? *sketch : sketch.emplace(kHeap, wanted)).resize(wanted);
    }
  });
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

template <Sketch T>
void define_storage(py::class_<Held<T>>& owner) {
  owner.def("__bytes__", to_bytes<T>);
  owner.def(py::pickle(&to_bytes<T>, &from_bytes<T>));
  // pybind11's own pickling works only from protocol 2 on.
  owner.def("__reduce__", [](const py::object& self) {
    return py::make_tuple(py::module_::import("copyreg").attr("__newobj__"),
                          py::make_tuple(py::type::of(self)), call(self, "__getstate__"));
  });
  const py::cpp_function read(
      [](const py::type& type, const py::object& data) {
        py::object made = call(type, "__new__", type);
        call(made, "__setstate__", data);
        return made;
      },
      py::name("from_bytes"), py::arg("cls"), py::arg("data"), "Reads and checks a stored sketch.");
  owner.attr("from_bytes") = checked(PyClassMethod_New(read.ptr()));
}

// repr() shows the fields of info() that are named in `shown`.
template <Sketch T>
py::class_<Held<T>> define_class(py::module_& module, const char* name, const char* documentation,
                                 std::vector<const char*> shown) {
  // With a size of its own, Python refuses to make an object of one class into one of another.
  const py::custom_type_setup own_layout(
      [](PyHeapTypeObject* type) { type->ht_type.tp_basicsize += sizeof(void*); });
  py::class_<Held<T>> owner(module, name, documentation, own_layout, py::module_local());
  Held<T>::type = py::detail::get_type_info(typeid(Held<T>));
  owner.attr("__module__") = "pgsketch";
  // Python's own errors would otherwise name the private module.
  Held<T>::type->type->tp_name = name;

  define_adding(owner);
  define_storage(owner);
  define_operator<T, merge<T>>(owner, "__or__", "__ior__");
  owner.def_static(
      "union_all", union_all<T>, py::arg("sketches"),
      "Merges any number of sketches, at the coarsest of their sizes. None is skipped.");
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
  owner.def("__bool__", [](Held<T>& held) {
    return held.in_place([](const std::optional<T>& sketch) { return sketch && !sketch->empty(); });
  });
  owner.def(
      "info",
      [](Held<T>& held) {
        const Vector<uint8_t> bytes = held.encoded();
        return describe(decode<T>(kHeap, bytes), bytes.size());
      },
      "The parameters, size and error of the stored sketch.");
  owner.def("__repr__", [shown = std::move(shown)](const py::object& self) {
    const py::dict fields = describe(self.cast<Held<T>&>().settled(), 0);
    py::str text = py::type::of(self).attr("__name__");
    for (const char* field : shown) {
      const py::object value = fields[field];
      const char* format = PyFloat_Check(value.ptr()) ? "{} {}={:.15g}" : "{} {}={!r}";
      text = value.is_none() ? text : py::str(format).format(text, field, value);
    }
    return py::str("<{}>").format(text);
  });
  return owner;
}

}  // namespace sketch::python
