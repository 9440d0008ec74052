// info() and repr().
#pragma once

#include "binding/held.h"
#include "core/info.h"

namespace sketch::python {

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

template <Sketch T>
void define_descriptions(py::class_<Held<T>>& owner, std::vector<const char*> shown) {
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
}

}  // namespace sketch::python
