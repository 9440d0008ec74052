// All that the binding of a type needs.
#pragma once

#include "pg/bridge/advice.h"
#include "pg/bridge/rows.h"
#include "pg/generic/adder.h"
#include "pg/generic/aggregates.h"
#include "pg/generic/functions.h"
#include "pg/generic/info.h"
#include "pg/generic/io.h"
#include "pg/generic/sketch_measure.h"
#include "pg/items/own_type.h"

// The description and the symbols that every type has. `parse` reads the parameters of T_empty and
// T_add_agg, and `accept` checks a value on its way in.
#define SKETCH_TYPE(name, T, parse, accept)                         \
  SKETCH_FUNCTION(name##_in, input<accept>)                         \
  SKETCH_FUNCTION(name##_recv, receive<accept>)                     \
  SKETCH_FUNCTION(name##_from_bytea, from_bytea<accept>)            \
  SKETCH_FUNCTION(name##_empty, make_empty<T, parse>)               \
  SKETCH_FUNCTION(name##_add, add<T>)                               \
  SKETCH_FUNCTION(name##_add_all, add_all<T>)                       \
  SKETCH_FUNCTION(name##_union, union_of<T>)                        \
  SKETCH_AGGREGATE(name##_add_agg, Gives::kSketch, Adder<T, parse>) \
  SKETCH_AGGREGATE(name##_union_agg, Gives::kSketch, Uniter<T>)     \
  SKETCH_FUNCTION(name##_combine, combine<T>)                       \
  SKETCH_FUNCTION(name##_serialize, serialize<T>)                   \
  SKETCH_FUNCTION(name##_deserialize, deserialize<T>)               \
  SKETCH_FUNCTION(name##_finish, finish<T>)                         \
  SKETCH_FUNCTION(name##_union_agg_slide_in, slide_in<T>)           \
  SKETCH_FUNCTION(name##_union_agg_slide_out, slide_out<T>)         \
  SKETCH_FUNCTION(name##_finish_slide, finish_slide<T>)             \
  SKETCH_FUNCTION(name##_info, info<T>)                             \
  const OwnType name##_type(sketch_##name##_in, kKindOf<T>);
