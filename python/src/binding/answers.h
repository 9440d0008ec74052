// Asking a sketch about an item, and turning answers into Python's objects.
#pragma once

#include "binding/held.h"
#include "binding/items.h"

namespace sketch::python {

// Gives ask(sketch, hash), on a sketch that may not be settled. None has never been added.
template <Sketch T, class Ask, class Answer = std::invoke_result_t<Ask, T&, uint64_t>>
Answer probe(Held<T>& held, py::handle object, Ask ask) {
  ItemReader reader;
  const Canonical item = reader.read(object);
  return held.in_place([&](std::optional<T>& sketch) {
    const bool may_hold = !item.is_none() && sketch && !sketch->empty();
    return may_hold ? ask_about(*sketch, item.spellings_for(sketch->family()), ask) : Answer{};
  });
}

template <class... Columns>
py::object answer(const char* type, const Columns&... columns) {
  return call(modules.answers, type, columns...);
}

template <class Found>
py::object bounds_answer(Found found) {
  return answer("Bounds", found.lower, found.estimate, found.upper);
}

// Makes a list of convert(each).
template <class Rows, class Convert>
py::list list_of(const Rows& rows, Convert convert) {
  py::list list;
  for (const auto& each : rows) {
    list.append(convert(each));
  }
  return list;
}

inline py::object whole(std::optional<double> count) {
  return count ? checked(PyLong_FromDouble(*count)) : py::none();
}

// The item that a label stands for.
inline py::object item_of(Family family, Bytes label) {
  return call(modules.labels, "item_of", name_of(family).data(), py::bytes(text_of(label)));
}

}  // namespace sketch::python
