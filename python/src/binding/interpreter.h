// Calls between C++ and the interpreter.
//
// The GIL is all that guards a sketch, and any Python code may hand it to another thread. So every
// method first reads its arguments, then works on the sketch, and only then makes Python objects.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/base/host.h"

namespace sketch::python {

namespace py = pybind11;

// All memory comes from malloc.
constexpr Arena* kHeap = nullptr;

// The package's own modules of Python code. They are set when this one is imported.
struct Modules {
  py::handle answers;
  py::handle batches;
  py::handle labels;
  py::handle values;
};
inline Modules modules;

// Sets Python's exception from a C++ one.
void set_exception(const std::exception_ptr& exception);

// Takes over the result of a call of Python's C interface, or throws its error.
inline py::object checked(PyObject* result) {
  if (result == nullptr) {
    throw py::error_already_set();
  }
  return py::reinterpret_steal<py::object>(result);
}

[[noreturn]] void sleep_forever();

// Python before 3.14 ends a daemon thread by unwinding its stack, if it wakes during shutdown. Our
// destructors would then run without the GIL, so the thread sleeps instead, as it does since 3.14.
template <class Work>
PyObject* running_python(Work work) {
  try {
    return work();
  } catch (...) {
    sleep_forever();
  }
}

template <class... Arguments>
py::object call(py::handle owner, const char* name, const Arguments&... arguments) {
  const py::object function = owner.attr(name);
  const py::tuple all = py::make_tuple(arguments...);
  return checked(running_python([&] { return PyObject_CallObject(function.ptr(), all.ptr()); }));
}

class Iterator {
 public:
  explicit Iterator(py::handle iterable)
      : iterator_(checked(running_python([&] { return PyObject_GetIter(iterable.ptr()); }))) {}
  Iterator(const Iterator&) = delete;
  Iterator& operator=(const Iterator&) = delete;

  // Dropping a generator that has not ended runs its finally blocks.
  ~Iterator() {
    running_python([&]() -> PyObject* {
      Py_DECREF(iterator_.release().ptr());
      return nullptr;
    });
  }

  // Gives a null object at the end.
  py::object next() {
    // Nothing else would notice Ctrl-C in an iterator that is written in C.
    constexpr size_t kSignalInterval = 4096;
    if (++steps_ % kSignalInterval == 0 && PyErr_CheckSignals() != 0) [[unlikely]] {
      throw py::error_already_set();
    }
    PyObject* item = running_python([&] { return PyIter_Next(iterator_.ptr()); });
    return item == nullptr && PyErr_Occurred() == nullptr ? py::object() : checked(item);
  }

 private:
  py::object iterator_;
  size_t steps_ = 0;
};

inline const char* type_name_of(py::handle value) { return Py_TYPE(value.ptr())->tp_name; }

}  // namespace sketch::python
