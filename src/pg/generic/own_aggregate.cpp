#include "pg/generic/own_aggregate.h"

#include "pg/items/own_type.h"

namespace sketch::pg {

bool OwnAggregate::merges(MayRaise raise, Oid argument_type) const {
  if (takes != Takes::kItemsOrSketches) {
    return takes == Takes::kSketches;
  }
  const OwnType* type = OwnType::of(raise, argument_type);
  return type != nullptr && type->letter == kind.letter;
}

Footprint OwnAggregate::footprint_with(const ParameterList& parameters) const noexcept {
  try {
    return footprint(parameters);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace sketch::pg
