// The module pgsketch._core, and the exceptions that it raises.

#include <unistd.h>

#include "binding/classes.h"
#include "binding/items.h"

namespace sketch::python {
namespace {

PyObject* exception_for(Fault fault) {
  switch (fault) {
    case Fault::kBadParameter:
    case Fault::kBadBytes:
      return PyExc_ValueError;
    case Fault::kNullParameter:
    case Fault::kWrongType:
    case Fault::kUnsupported:
      return PyExc_TypeError;
    case Fault::kTooLarge:
    case Fault::kOverflow:
      return PyExc_OverflowError;
    case Fault::kOutOfMemory:
      return PyExc_MemoryError;
    case Fault::kInternal:
      break;
  }
  return PyExc_RuntimeError;
}

void raise(const Error& error) {
  const auto gap = [](const char* sentence) { return *sentence != '\0' ? "\n" : ""; };
  PyErr_Format(exception_for(error.fault()), "%s%s%s%s%s", error.what(), gap(error.detail()),
               error.detail(), gap(error.hint()), error.hint());
}

// The modules are never let go, since a destructor would run after the interpreter has ended.
py::handle import_for_good(const char* name) { return py::module_::import(name).release(); }

}  // namespace

void set_exception(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (py::error_already_set& error) {
    error.restore();
  } catch (const py::builtin_exception& error) {
    error.set_error();
  } catch (const Error& error) {
    raise(error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    raise(Error(Fault::kInternal, "unexpected failure in pgsketch: %s", error.what()));
  }
}

void sleep_forever() {
  while (true) {
    pause();
  }
}

PYBIND11_MODULE(_core, module) {
  modules = {import_for_good("pgsketch.answers"), import_for_good("pgsketch._batches"),
             import_for_good("pgsketch._labels"), import_for_good("pgsketch._values")};
  ItemReader::import_types();
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets this signature.
  py::register_local_exception_translator([](std::exception_ptr each) { set_exception(each); });
  define_hll(module);
  define_topk(module);
  define_cms(module);
  define_quantiles(module);
  define_filters(module);
  define_sample(module);
}

}  // namespace sketch::python
