// hll_count: one aggregate for a column of items, and for a column of hll.

#include <cmath>

#include "pg/generic/adder.h"
#include "pg/types/hll/binding.h"

namespace sketch::pg {

namespace {

struct Counter {
  explicit Counter(Call call) {
    const Oid type = call.type_of(1);
    if (!server([&](MayRaise raise) { return hll_count_aggregate.merges(raise, type); })) {
      items.emplace(call);
    }
  }

  // Gives the log2m that the call asks for, which must be that of the group's earlier rows.
  HllParameters wanted_size(Call call, uint64_t& digest) {
    cache.update(call.from(2));
    agree_on_parameters<Hll>(digest, cache.digest());
    return cache.current();
  }

  // There is no adder for a column of hll.
  std::optional<Adder<Hll, hll_parameters>> items;
  ParameterCache<hll_parameters> cache;
};

Counter& counter_of(Call call) { return call.site<Counter>(); }

void fold(std::optional<Hll>& sketch, HllParameters wanted) {
  if (sketch && wanted.is_chosen() && wanted.log2m() < sketch->log2m()) {
    sketch->resize(wanted);
  }
}

[[gnu::noinline]] State<Hll>* merge_sketch(Call call, State<Hll>* state) {
  state = Uniter<Hll>::step(call, state, Stored<Hll>(call[1]));
  fold(state->sketch, counter_of(call).wanted_size(call, state->parameters_digest));
  return state;
}

struct CountStep {
  static constexpr Transition kTransition{
      kKindOf<Hll>, Takes::kItemsOrSketches, Adder<Hll, hll_parameters>::kTransition.footprint,
      [](Call call, const BatchInput& input) {
        Counter& counter = counter_of(call);
        return counter.items ? counter.items->add_batch(call, input) : 0;
      }};

  [[gnu::always_inline]] static State<Hll>* step(Call call, State<Hll>* state) {
    Counter& counter = counter_of(call);
    return counter.items ? counter.items->add(call, state) : merge_sketch(call, state);
  }
};

int64 count_of(std::optional<Hll>& sketch) {
  settle(sketch);
  const double count = sketch ? sketch->estimate().whole() : 0;
  return count < std::ldexp(1, 63) ? static_cast<int64>(count) : PG_INT64_MAX;
}

int64 finish_count(Call /*call*/, State<Hll>* state) {
  return state != nullptr ? count_of(state->sketch) : 0;
}

// Finishes hll_count for a sketch that was merged from shards.
int64 count_of_stored(Call call, const Stored<Hll>& stored) {
  std::optional<Hll> sketch = stored.load();
  fold(sketch, hll_parameters(ParameterList(call.from(1))));
  return count_of(sketch);
}

// For a user's own aggregate that ended with postgresql-hll's cardinality.
double finish_cardinality(Call call, State<Hll>* state) {
  return static_cast<double>(finish_count(call, state));
}

// The state of a moving window frame. Stored sketches can leave it one by one. Items can't, since
// that would need a whole matrix for every row of the frame.
struct Frame {
  explicit Frame(Arena* arena) : sketches(arena) {}

  uint64_t parameters_digest = 0;
  HllParameters wanted;
  State<Hll>* items = nullptr;
  SlidingUnion<Hll> sketches;
};

Frame* count_in(Call call, Frame* frame) {
  Arena* arena = call.aggregate_arena();
  Counter& counter = counter_of(call);
  frame = frame != nullptr ? frame : create<Frame>(arena, arena);
  if (!counter.items) {
    frame->wanted = counter.wanted_size(call, frame->parameters_digest);
    frame->sketches.push(call[1].isnull ? Bytes() : bytes_of_datum(call[1].value));
  } else {
    frame->items = counter.items->add(call, frame->items);
  }
  return frame;
}

// Returning NULL makes the executor aggregate the whole frame again.
Frame* count_out(Call /*call*/, Frame* frame) {
  if (frame == nullptr || frame->items != nullptr) {
    return nullptr;
  }
  frame->sketches.pop_oldest();
  return frame;
}

int64 finish_frame(Call call, Frame* frame) {
  if (frame == nullptr || frame->items != nullptr) {
    return finish_count(call, frame != nullptr ? frame->items : nullptr);
  }
  std::optional<Hll> sketch = frame->sketches.result(call_arena());
  fold(sketch, frame->wanted);
  return count_of(sketch);
}

}  // namespace

SKETCH_AGGREGATE(hll_count, Gives::kDistinctCount, CountStep)
SKETCH_FUNCTION(hll_count_finish, finish_count)
SKETCH_FUNCTION(hll_count_of, count_of_stored)
SKETCH_FUNCTION(hll_count_double_finish, finish_cardinality)
SKETCH_FUNCTION(hll_count_slide_in, count_in)
SKETCH_FUNCTION(hll_count_slide_out, count_out)
SKETCH_FUNCTION(hll_count_finish_slide, finish_frame)

}  // namespace sketch::pg
