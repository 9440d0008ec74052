// The fields that both filters have.
#pragma once

#include "core/info.h"

namespace sketch {

template <Sketch T>
class FilterInfo : public Info<T> {
 public:
  FilterInfo(const Info<T>& info) : Info<T>(info) {}

  // Gives read(parameters) for a filter with a capacity, and nothing for any other.
  template <class Read>
  auto limit(const char* name, Read read) const {
    const bool has_capacity =
        this->content([](auto& f) { return f.parameters().has_dense_form(); });
    return Field(name, has_capacity ? this->parameter(name, read).value : std::nullopt);
  }

  auto capacity() const {
    return limit("capacity", [](auto& p) { return p.target.capacity; });
  }
  auto error_rate() const {
    return this->parameter("error_rate", [](auto& p) { return p.target.error_rate; });
  }
  auto room_with(uint64_t items) const {
    return limit("room",
                 [&](auto& p) { return p.target.capacity - std::min(items, p.target.capacity); });
  }
};

}  // namespace sketch
