// The sketch within a Python object.
//
// In the server an error ends the statement, and its sketches with it. Here the object lives on, so
// a change that is refused must leave it as it was.
#pragma once

#include <memory>
#include <optional>

#include "binding/interpreter.h"
#include "core/filter/room.h"
#include "core/storage.h"

namespace sketch::python {

// No reference that this gives may be kept while Python code runs.
template <Sketch T>
class Held {
 public:
  using Parameters = typename T::Parameters;

  explicit Held(std::optional<T> sketch, Extent extent = Extent::kStored)
      : sketch_(std::move(sketch)), extent_(extent) {}
  explicit Held(const Parameters& parameters) : sketch_(std::in_place, kHeap, parameters) {}

  static Held& in(py::handle object) {
    const auto parts =
        reinterpret_cast<py::detail::instance*>(object.ptr())->get_value_and_holder(type);
    // pybind11 itself would hand over uninitialised memory.
    if (!parts.holder_constructed()) [[unlikely]] {
      throw Error(Fault::kWrongType, "the __init__ of this %s has not been called",
                  type_name_of(object));
    }
    return *parts.template value_ptr<Held>();
  }

  static bool is_in(py::handle object) { return PyObject_TypeCheck(object.ptr(), type->type); }

  // Gives work(sketch), for work that only reads, or that changes nothing if it is refused.
  template <class Work>
  [[gnu::always_inline]] decltype(auto) in_place(Work work) {
    if (is_lost_) [[unlikely]] {
      throw Error(Fault::kInternal, "this %s was lost when memory ran out", kKindOf<T>.name);
    }
    try {
      return work(sketch_);
    } catch (const Error& error) {
      // An allocation can fail anywhere, and leave a sketch that is not safe to use.
      if (error.fault() == Fault::kOutOfMemory) {
        sketch_.reset();
        is_lost_ = true;
      }
      throw;
    }
  }

  // Calls add(sketch, room). A blank sketch first takes the default parameters.
  template <class Add>
  [[gnu::always_inline]] void adding(Add add) {
    in_place([&](std::optional<T>& sketch) {
      const bool was_blank = !sketch;
      try {
        add(was_blank ? sketch.emplace(kHeap, Parameters()) : *sketch, room_);
      } catch (const Error&) {
        if (was_blank) {
          sketch.reset();
        }
        throw;
      }
    });
    derived_ = nullptr;
    extent_ = Extent::kStored;
  }

  // Gives a copy after work(copy).
  template <class Work>
  Held changed(Work work) {
    std::optional<T> copy = settled();
    work(copy);
    settle(copy);
    return Held(std::move(copy));
  }

  // The sketch changes only if all of the work succeeds.
  template <class Work>
  void change(Work work) {
    *this = changed(work);
  }

  bool has_items() {
    return in_place([](const std::optional<T>& sketch) { return sketch && !sketch->empty(); });
  }

  std::optional<T>& settled() {
    in_place([](std::optional<T>& sketch) { settle(sketch); });
    return sketch_;
  }

  // For readers to which blank and empty are the same.
  const T& or_empty() {
    static const T kEmpty(kHeap, Parameters());
    return settled() ? *sketch_ : kEmpty;
  }

  Held copy() { return Held(settled(), extent_); }
  Room& room() { return room_; }

  Vector<uint8_t> encoded() {
    Writer writer(kHeap);
    encode(writer, settled(), extent_);
    return std::move(writer).take();
  }

  // A copy that has only what the server would get. It lists items in the server's order.
  T as_stored() { return settled() ? *decode<T>(kHeap, encoded()) : or_empty(); }

  // Gives Derived(arena, sketch), which is kept until the sketch changes. A type has one such
  // class.
  template <class Derived>
  const Derived& derived() {
    if (!derived_) {
      derived_ = std::make_shared<const Derived>(kHeap, or_empty());
    }
    return *static_cast<const Derived*>(derived_.get());
  }

  // It is set when the class is defined.
  static inline const py::detail::type_info* type = nullptr;

 private:
  std::optional<T> sketch_;
  // A value that was read is written whole until it changes, however this release would cut it.
  Extent extent_ = Extent::kStored;
  Room room_;
  std::shared_ptr<const void> derived_;
  bool is_lost_ = false;
};

}  // namespace sketch::python

template <class T>
class pybind11::detail::type_caster<sketch::python::Held<T>>
    : public type_caster_base<sketch::python::Held<T>> {
 public:
  bool load(handle source, bool /*convert*/) {
    using Held = sketch::python::Held<T>;
    this->value = Held::is_in(source) ? &Held::in(source) : nullptr;
    return this->value != nullptr;
  }
};
