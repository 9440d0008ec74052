// What the bindings of bloom and cuckoo share.
#pragma once

#include "core/filter/target.h"
#include "pg/generic/binding.h"
#include "pg/generic/probe.h"

namespace sketch::pg {

// capacity [, error_rate]
template <FilterParameters Parameters>
Parameters changed_parameters(ParameterList list, const Parameters& own) {
  const double capacity = list.get<double>(0, "capacity").value_or(0);
  return Parameters(capacity, list.get<double>(1, "error_rate").value_or(own.target.error_rate));
}

template <FilterParameters Parameters>
Parameters filter_parameters(ParameterList list) {
  return changed_parameters(list, Parameters());
}

template <FilterParameters Parameters>
struct Defaults<Parameters> {
  static Parameters get() {
    const char* name = Parameters::kKind.name;
    throw Error(Fault::kBadParameter, "cannot add to a %s filter that has no capacity", name)
        .with_detail("The filter is NULL, or was built from no rows.")
        .with_hint("Start from %s_empty(capacity, error_rate), or merge with it.", name);
  }
};

template <Sketch T>
std::optional<bool> contains(Call call, const Stored<T>& stored, NullableDatum item) {
  return probe(call, stored, item,
               [](const auto& filter, uint64_t hash) { return filter.contains(hash); });
}

}  // namespace sketch::pg
