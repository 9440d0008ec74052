// The parameters that follow an aggregate's item, or that T_empty takes.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/items/hash.h"
#include "core/sketch.h"
#include "pg/bridge/datum.h"

namespace sketch::pg {

// No aggregate may declare more, and each must be of a type that is passed by value.
constexpr size_t kMostParameters = 4;

class ParameterList {
 public:
  explicit ParameterList(std::span<const NullableDatum> given) : given_(given) {}

  // It gives nothing if the call has fewer parameters.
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

// Records the digest of a group's parameters, and refuses one that differs from it. A digest of 0
// means that there were no parameters.
template <Sketch T>
void agree_on_parameters(uint64_t& known, uint64_t digest) {
  if (known != 0 && digest != 0 && known != digest) {
    const char* type = kKindOf<T>.name;
    const Phrase weights = phrase(" To give each item a weight, use %s_weighted_agg().", type);
    throw Error(Fault::kBadParameter, "%s parameters must not change within a group", type)
        .with_hint("Pass constants, or add the parameters to GROUP BY.%s",
                   Unweighted<T> ? "" : weights.data());
  }
  known = std::max(known, digest);
}

// An aggregate gets its parameters again with every row, and they hardly ever change.
template <auto kParse>
class ParameterCache {
 public:
  using Parameters = decltype(kParse(std::declval<ParameterList>()));

  const Parameters& current() const { return current_; }
  // Equal parameters have the same digest in every process. It is never 0.
  uint64_t digest() const { return digest_; }

  void update(std::span<const NullableDatum> given) {
    if (digest_ == 0) [[unlikely]] {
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
    Writer writer(call_arena());
    current_.write(writer);
    digest_ = hash_bytes(writer.written()) | 1;
  }

  uint64_t digest_ = 0;
  std::array<Datum, kMostParameters> last_{};
  Parameters current_;
};

}  // namespace sketch::pg
