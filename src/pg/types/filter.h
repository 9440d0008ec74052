// What the bindings of bloom and cuckoo share.
#pragma once

#include "core/filter/parameters.h"
#include "pg/generic/binding.h"
#include "pg/generic/own_probe.h"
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
void contains_each(Call call, const Column& items, std::span<bool> answers) {
  auto& prober = call.site<Prober<T>>();
  const Stored<T> stored(call[0]);
  for (size_t row = 0; row < answers.size(); ++row) {
    answers[row] = !items.nulls[row] && prober.probe(stored, items.values[row], kContains);
  }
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

}  // namespace sketch::pg
