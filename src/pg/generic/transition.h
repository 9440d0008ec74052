// What the planner and the batched scan may ask of the transition function of one of our
// aggregates.
#pragma once

#include "core/sketch.h"
#include "pg/bridge/entry.h"
#include "pg/generic/batch.h"
#include "pg/generic/parameters.h"

namespace sketch::pg {

// Each one joins a list as the library loads. It is found again by its function's address, since an
// aggregate's name and OID differ from one database to the next.
class Transition {
 public:
  struct Traits {
    // Which of the aggregate's arguments is its first parameter, counting from 0.
    size_t first_parameter;
    // It throws if the parameters are bad.
    Footprint (*footprint)(ParameterList parameters);
    // Does what calling the function for each row would, with the parameters that are in the call.
    // It returns how many runs it took, or 0 to decline. It is null where it would be no quicker.
    size_t (*add_batch)(Call call, const BatchInput& input) = nullptr;
  };

  Transition(PGFunction step, Traits traits) noexcept;

  // Null for any function that is not one of ours.
  static const Transition* find(PGFunction step) noexcept;

  size_t first_parameter() const { return traits_.first_parameter; }
  auto batch_function() const { return traits_.add_batch; }
  // Bad parameters have no footprint, since they are refused at the first row.
  Footprint footprint(ParameterList parameters) const noexcept;

 private:
  PGFunction step_;
  Traits traits_;
  const Transition* next_;
};

}  // namespace sketch::pg

// Defines the symbol of Step::step, and lists it with Step::kTraits.
#define SKETCH_TRANSITION(name, ...)       \
  SKETCH_FUNCTION(name, __VA_ARGS__::step) \
  const Transition name##_transition(sketch_##name, __VA_ARGS__::kTraits);
