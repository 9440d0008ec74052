// The description of an aggregate that this library defines. The planner, the batched scan, the
// shards and the rewrite of count(DISTINCT) know our aggregates only through it.
#pragma once

#include "core/sketch.h"
#include "pg/bridge/entry.h"
#include "pg/bridge/listed.h"
#include "pg/generic/batch.h"

namespace sketch::pg {

class ParameterList;

// What an aggregate takes from each row. The union of a type is its aggregate that takes kSketches.
enum class Takes { kItems, kWeightedItems, kSketches, kItemsOrSketches };

// What its final function makes of the merged sketch.
enum class Gives { kSketch, kDistinctCount };

// What follows from the class that has the aggregate's transition function.
struct Transition {
  // Which of the aggregate's arguments is its first parameter, counting from 0.
  constexpr size_t first_parameter() const { return takes == Takes::kWeightedItems ? 2 : 1; }

  // The type of the sketch that is the aggregate's state.
  Kind kind;
  Takes takes;
  // It throws if the parameters are bad.
  Footprint (*footprint)(const ParameterList& parameters);
  // Does what calling the function for each row would, with the parameters that are in the call.
  // It returns how many runs it took, or 0 to decline. It is null where it would be no quicker.
  size_t (*add_batch)(Call call, const BatchInput& input) = nullptr;
  // A type that is cut when it is stored has its capacity as its second parameter. A shard keeps at
  // least this many items, since the merged sketch is cut again. It is 0 for any other type.
  int32 least_partial_capacity = 0;
};

// An aggregate is known by the address of its transition function, since its OID differs from one
// database to the next.
struct OwnAggregate : Transition, Listed<OwnAggregate> {
  OwnAggregate(const char* name, PGFunction step, const Transition& transition, Gives gives)
      : Transition(transition), name(name), step(step), gives(gives) {}

  // True if a call with this type of argument merges stored sketches, and false if it builds one.
  bool merges(MayRaise raise, Oid argument_type) const;
  // Bad parameters have no footprint, since they are refused at the first row.
  Footprint footprint_with(const ParameterList& parameters) const noexcept;

  const char* name;
  PGFunction step;
  Gives gives;
};

}  // namespace sketch::pg

// Makes the symbol sketch_NAME_step from Step::step, and the description NAME_aggregate.
#define SKETCH_AGGREGATE(name, gives, ...)        \
  SKETCH_FUNCTION(name##_step, __VA_ARGS__::step) \
  const OwnAggregate name##_aggregate(#name, sketch_##name##_step, __VA_ARGS__::kTransition, gives);
