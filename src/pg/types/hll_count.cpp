// hll_count: one aggregate for a column of items, and for a column of hll.

#include <cmath>

#include "pg/generic/aggregates.h"
#include "pg/types/hll.h"

extern "C" [[gnu::visibility("default")]] Datum sketch_hll_in(PG_FUNCTION_ARGS);

namespace sketch::pg {
namespace {

// The type is known by the address of its input function, since its name could be anyone's.
bool is_hll(Oid type) {
  return server([&](MayRaise raise) {
    return io_function(raise, getBaseType(type), IOFunc_input) == sketch_hll_in;
  });
}

struct Counter {
  explicit Counter(Call call) {
    if (!is_hll(call.type_of(1))) {
      items.emplace(call);
    }
  }

  HllParameters parameters(Call call) {
    cache.update(call.from(2));
    return cache.current();
  }

  // There is no adder for a column of hll.
  std::optional<Adder<Hll, hll_parameters>> items;
  ParameterCache<hll_parameters> cache;
};

Counter& counter_of(Call call) { return call.site<Counter>(); }

// The row's sketch, folded if its group has a log2m that is smaller.
std::optional<Hll> load_sketch(Call call, HllParameters wanted, Arena* arena) {
  if (counter_of(call).parameters(call) != wanted) {
    refuse_changed_parameters(kKindOf<Hll>);
  }
  std::optional<Hll> sketch = Stored<Hll>(call[1]).load(arena);
  if (sketch && wanted.is_chosen() && wanted.log2m() < sketch->log2m()) {
    sketch->resize(wanted);
    sketch->settle();
  }
  return sketch;
}

struct FoldingState : State<Hll> {
  explicit FoldingState(HllParameters wanted) : wanted(wanted) {}

  HllParameters wanted;
};

[[gnu::noinline]] State<Hll>* merge_sketch(Call call, State<Hll>* state) {
  const HllParameters given = counter_of(call).parameters(call);
  if (!given.is_chosen()) {
    return union_step(call, state, Stored<Hll>(call[1]));
  }
  Arena* arena = call.aggregate_arena();
  auto* group =
      state != nullptr ? static_cast<FoldingState*>(state) : create<FoldingState>(arena, given);
  unite(arena, group->sketch, load_sketch(call, group->wanted, call_arena()));
  return group;
}

[[gnu::always_inline]] inline State<Hll>* step(Call call, State<Hll>* state) {
  Counter& counter = counter_of(call);
  return counter.items ? counter.items->add(call, state) : merge_sketch(call, state);
}

int64 count_of(std::optional<Hll>& sketch) {
  settle(sketch);
  const double count = sketch ? sketch->estimate().whole() : 0;
  return count < std::ldexp(1, 63) ? static_cast<int64>(count) : PG_INT64_MAX;
}

int64 finish_count(Call /*call*/, State<Hll>* state) {
  return state != nullptr ? count_of(state->sketch) : 0;
}

// Sketches slide. Items don't: that would keep a whole matrix for every row of the frame.
struct Frame {
  Frame(Arena* arena, HllParameters wanted) : wanted(wanted), sketches(arena) {}

  HllParameters wanted;
  State<Hll>* items = nullptr;
  SlidingUnion<Hll> sketches;
};

Frame* count_in(Call call, Frame* frame) {
  Arena* arena = call.aggregate_arena();
  Counter& counter = counter_of(call);
  frame = frame != nullptr ? frame : create<Frame>(arena, arena, counter.parameters(call));
  if (!counter.items) {
    frame->sketches.push(load_sketch(call, frame->wanted, arena));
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
  return count_of(sketch);
}

}  // namespace

SKETCH_FUNCTION(hll_count_step, step)
SKETCH_FUNCTION(hll_count_finish, finish_count)
SKETCH_FUNCTION(hll_count_slide_in, count_in)
SKETCH_FUNCTION(hll_count_slide_out, count_out)
SKETCH_FUNCTION(hll_count_finish_slide, finish_frame)

}  // namespace sketch::pg
