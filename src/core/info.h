// What a sketch says of itself. Each type's info.h has a fields_of(Info) that gives a tuple of
// fields, in the order of the columns of T_info.
#pragma once

#include <functional>
#include <tuple>

#include "core/sketch.h"

namespace sketch {

template <class Value>
struct Field {
  Field(const char* name, Value value) : name(name), value(value) {}

  const char* name;
  Value value;
};

// A blank sketch has no parameters, and holds nothing.
template <Sketch T>
class Info {
 public:
  // The sketch was decoded from so many bytes, and outlives this.
  Info(const std::optional<T>& sketch, size_t bytes) : sketch_(sketch), bytes_(bytes) {}

  Field<size_t> bytes() const { return {"bytes", bytes_}; }

  Field<std::optional<FamilyName>> family() const {
    const bool has_one = sketch_ && !sketch_->empty();
    return {"family", has_one ? std::optional(name_of(sketch_->family())) : std::nullopt};
  }

  Field<const char*> form() const {
    if (!sketch_ || sketch_->empty()) {
      return {"form", sketch_ ? "empty" : "blank"};
    }
    return {"form", sketch_->is_small() ? "small" : "dense"};
  }

  // Gives read(parameters), or nothing.
  template <class Read>
  auto parameter(const char* name, Read read) const {
    return Field(name,
                 sketch_ ? std::optional(std::invoke(read, sketch_->parameters())) : std::nullopt);
  }

  // Gives read(sketch), or zero.
  template <class Read, class Result = std::invoke_result_t<Read, const T&>>
  Result content(Read read) const {
    return sketch_ ? std::invoke(read, *sketch_) : Result{};
  }

 private:
  const std::optional<T>& sketch_;
  size_t bytes_;
};

}  // namespace sketch
