// The parameters that follow an aggregate's item, or that T_empty takes.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/format/frame.h"
#include "pg/bridge/datum.h"

namespace sketch::pg {

class ParameterList {
 public:
  explicit ParameterList(std::span<const NullableDatum> given) : given_(given) {}

  // Nothing if the call stops short of it.
  template <class T>
  std::optional<T> get(size_t index, const char* name) const {
    if (index >= given_.size()) {
      return std::nullopt;
    }
    if (given_[index].isnull) {
      throw Error(Fault::kNullParameter, "%s must not be NULL", name);
    }
    return from_datum<T>(given_[index]);
  }

  ParameterList after(size_t count) const { return ParameterList(given_.subspan(count)); }

 private:
  std::span<const NullableDatum> given_;
};

[[noreturn]] inline void refuse_changed_parameters(Kind kind) {
  throw Error(Fault::kBadParameter, "%s parameters must not change within a group", kind.name)
      .with_hint("Pass constants, or add the parameters to GROUP BY.");
}

// An aggregate gets its parameters again with every row, and they hardly ever change.
template <auto kParse>
class ParameterCache {
 public:
  using Parameters = decltype(kParse(std::declval<ParameterList>()));

  const Parameters& current() const { return current_; }
  // Differs from every earlier one if the arguments do.
  uint64_t version() const { return version_; }

  void update(std::span<const NullableDatum> given) {
    if (version_ == 0) [[unlikely]] {
      return parse(given);
    }
    for (size_t i = 0; i < given.size(); ++i) {
      if (given[i].value != last_[i] || given[i].isnull) [[unlikely]] {
        return parse(given);
      }
    }
  }

 private:
  [[gnu::noinline]] void parse(std::span<const NullableDatum> given) {
    current_ = kParse(ParameterList(given));
    std::transform(given.begin(), given.end(), last_.begin(), [](auto each) { return each.value; });
    ++version_;
  }

  uint64_t version_ = 0;
  std::array<Datum, 4> last_{};
  Parameters current_;
};

}  // namespace sketch::pg
