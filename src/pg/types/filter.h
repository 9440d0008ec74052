// What the bindings of bloom and cuckoo share.
#pragma once

#include "core/filter/parameters.h"
#include "pg/generic/binding.h"
#include "pg/generic/probe.h"

namespace sketch::pg {

// [capacity [, error_rate]]
template <class Parameters>
Parameters changed_parameters(ParameterList list, const Parameters& own) {
  const std::optional<double> capacity = list.get<double>(0, "capacity");
  return capacity ? Parameters(*capacity,
                               list.get<double>(1, "error_rate").value_or(own.target.error_rate))
                  : own;
}

template <class Parameters>
Parameters filter_parameters(ParameterList list) {
  return changed_parameters(list, Parameters());
}

constexpr auto kContains = [](const auto& filter, uint64_t hash) { return filter.contains(hash); };

template <Sketch T>
std::optional<bool> contains(Call call, const Stored<T>& stored, NullableDatum item) {
  return probe(call, stored, item, kContains);
}

template <Sketch T>
std::optional<bool> contains_any(Call call, const Stored<T>& stored, NullableDatum array) {
  auto& prober = call.site<Prober<T, ArrayReader>>();
  if (array.isnull) {
    return std::nullopt;
  }
  bool found = false;
  prober.items().for_each_in(
      array.value, [&](Datum item) { found = found || prober.probe(stored, item, kContains); });
  return found;
}

// The columns of T_info that only a filter with a capacity has.
template <Sketch T>
class FilterInfo : public Info<T> {
 public:
  using Info<T>::Info;

  // read(parameters), or NULL.
  template <class Read>
  NullableDatum limit(Read read) const {
    const bool has_capacity = this->sketch() && this->sketch()->parameters().has_dense_form();
    return has_capacity ? this->parameter(read) : to_datum(std::nullopt);
  }

  NullableDatum capacity() const {
    return limit([](auto& p) { return p.target.capacity; });
  }
  NullableDatum error_rate() const {
    return this->parameter([](auto& p) { return p.target.error_rate; });
  }
  NullableDatum room_with(uint64_t items) const {
    return limit([&](auto& p) { return p.target.capacity - std::min(items, p.target.capacity); });
  }
};

}  // namespace sketch::pg
