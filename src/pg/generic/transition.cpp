#include "pg/generic/transition.h"

namespace sketch::pg {
namespace {

const Transition* latest = nullptr;

}  // namespace

Transition::Transition(PGFunction step, Traits traits) noexcept
    : step_(step), traits_(traits), next_(std::exchange(latest, this)) {}

const Transition* Transition::find(PGFunction step) noexcept {
  const Transition* each = latest;
  while (each != nullptr && each->step_ != step) {
    each = each->next_;
  }
  return each;
}

Footprint Transition::footprint(ParameterList parameters) const noexcept {
  try {
    return traits_.footprint(parameters);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace sketch::pg
