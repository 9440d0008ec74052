// Methods that are called once for each item. Python calls these directly, because pybind11's
// choice among overloads would take several times as long as the work itself.
#pragma once

#include "binding/held.h"

namespace sketch::python {

template <class Work>
[[gnu::always_inline]] inline PyObject* entered(Work work) {
  try {
    return work().release().ptr();
  } catch (const std::exception&) {
    set_exception(std::current_exception());
    return nullptr;
  }
}

template <Sketch T, auto kFunction>
PyObject* with_one_argument(PyObject* self, PyObject* argument) {
  return entered([&] { return kFunction(Held<T>::in(self), argument); });
}

// The values of named arguments follow the positional ones in memory.
template <Sketch T, auto kFunction>
PyObject* with_any_arguments(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                             PyObject* names) {
  return entered([&] {
    return kFunction(Held<T>::in(self), {arguments, arguments + count}, names);
  });
}

// The documentation starts with the signature, in the form that help() reads.
template <Sketch T, auto kFunction>
void define_quick(py::class_<Held<T>>& owner, const char* name, const char* documentation) {
  static PyMethodDef method{name, nullptr, METH_O, documentation};
  if constexpr (std::is_invocable_v<decltype(kFunction), Held<T>&, py::handle>) {
    method.ml_meth = with_one_argument<T, kFunction>;
  } else {
    method.ml_meth = reinterpret_cast<PyCFunction>(
        reinterpret_cast<void (*)()>(with_any_arguments<T, kFunction>));
    method.ml_flags = METH_FASTCALL | METH_KEYWORDS;
  }
  owner.attr(name) = checked(PyDescr_NewMethod(Held<T>::type->type, &method));
}

}  // namespace sketch::python
