// Sketches to and from bytes and pickles.
#pragma once

#include "binding/held.h"

namespace sketch::python {

// A binding specializes this if its type also reads other systems' values.
template <Sketch T>
std::optional<T> accept(Bytes value) {
  return validate<T>(kHeap, value);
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

}  // namespace sketch::python
