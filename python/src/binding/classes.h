// Each of these adds its classes to the module.
#pragma once

#include "binding/interpreter.h"

namespace sketch::python {

void define_hll(py::module_& module);
void define_topk(py::module_& module);
void define_cms(py::module_& module);
void define_quantiles(py::module_& module);
void define_filters(py::module_& module);
void define_sample(py::module_& module);

}  // namespace sketch::python
