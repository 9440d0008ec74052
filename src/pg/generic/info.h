#pragma once

#include <functional>

#include "pg/generic/stored.h"

namespace sketch::pg {

// What T_info(sketch) says of every type. A blank sketch has no parameters, and holds nothing.
template <Sketch T>
class Info {
 public:
  explicit Info(const Stored<T>& stored)
      : bytes_(stored.bytes()), sketch_(decode<T>(call_arena(), bytes_)) {}

  const std::optional<T>& sketch() const { return sketch_; }
  size_t bytes() const { return bytes_.size(); }

  NullableDatum family() const {
    const bool has_one = sketch_ && !sketch_->empty();
    return has_one ? to_datum(name_of(sketch_->family()).data()) : to_datum(std::nullopt);
  }

  const char* form() const {
    if (!sketch_ || sketch_->empty()) {
      return sketch_ ? "empty" : "blank";
    }
    return sketch_->is_small() ? "small" : "dense";
  }

  // read(parameters), or NULL.
  template <class Read>
  NullableDatum parameter(Read read) const {
    return sketch_ ? to_datum(std::invoke(read, sketch_->parameters())) : to_datum(std::nullopt);
  }

  // read(sketch), or zero.
  template <class Read, class Result = std::invoke_result_t<Read, const T&>>
  Result content(Read read) const {
    return sketch_ ? std::invoke(read, *sketch_) : Result{};
  }

 private:
  Bytes bytes_;
  std::optional<T> sketch_;
};

}  // namespace sketch::pg
