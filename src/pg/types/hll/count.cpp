// hll_count, which takes a column of items or of hll, and hll_count_distinct, which also counts its
// items' rows so as never to give more.

#include <cmath>

#include "pg/generic/adder.h"
#include "pg/types/hll/binding.h"

namespace sketch::pg {

extern const OwnAggregate hll_count_aggregate;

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

// The state of hll_count_distinct.
struct Tally {
  static Tally* or_new(Call call, Tally* tally) {
    return tally != nullptr ? tally : create<Tally>(call.aggregate_arena());
  }

  State<Hll>* items = nullptr;
  // The rows whose item is not NULL.
  int64 rows = 0;
};

struct TallyStep {
  using Items = Adder<Hll, hll_parameters>;

  // The adder is given one run at a time, with the sketch's state in place of the tally.
  static size_t add_batch(Call call, const BatchInput& input) {
    auto& adder = call.site<Items>();
    const Column& items = *input.arguments[0];
    bool has_declined = false;
    const size_t taken = input.take_runs([&](const Run& run) {
      GroupState& group = run.states[input.state];
      Tally* tally =
          Tally::or_new(call, group.is_null ? nullptr : from_datum<Tally*>({group.value, false}));
      group = {PointerGetDatum(tally), false, true};
      GroupState sketch{PointerGetDatum(tally->items), tally->items == nullptr, true};
      const Run own{run.begin, run.end, &sketch};
      BatchInput alone = input;
      alone.runs = {&own, 1};
      alone.state = 0;
      has_declined = adder.add_batch(call, alone) == 0;
      if (!has_declined) {
        tally->items = from_datum<State<Hll>*>({sketch.value, sketch.is_null});
        tally->rows += values_in(run, items, input);
      }
    });
    return has_declined ? 0 : taken;
  }

  static int64 values_in(const Run& run, const Column& items, const BatchInput& input) {
    if (input.filter == nullptr && !items.has_null(run.begin, run.end)) {
      return run.end - run.begin;
    }
    int64 values = 0;
    for (size_t row = run.begin; row < run.end; ++row) {
      values += !items.nulls[row] && input.passes(row) ? 1 : 0;
    }
    return values;
  }

  static constexpr Transition kTransition{kKindOf<Hll>, Takes::kItems, Items::kTransition.footprint,
                                          add_batch};

  [[gnu::always_inline]] static Tally* step(Call call, Tally* tally) {
    tally = Tally::or_new(call, tally);
    tally->items = Items::step(call, tally->items);
    tally->rows += call[1].isnull ? 0 : 1;
    return tally;
  }
};

Tally* combine_tallies(Call call, Tally* left, Tally* right) {
  if (right != nullptr) {
    left = Tally::or_new(call, left);
    left->items = combine(call, left->items, right->items);
    left->rows += right->rows;
  }
  return left;
}

varlena* serialize_tally(Call call, Tally* tally) {
  Writer writer(call_arena());
  writer.varint(tally->rows);
  if (tally->rows > 0) {
    writer.bytes(payload_of(serialize(call, tally->items)));
  }
  return make_varlena(writer.written());
}

Tally* deserialize_tally(Call call, Bytes bytes) {
  Reader reader(bytes);
  auto* tally = create<Tally>(call_arena());
  tally->rows = static_cast<int64>(reader.varint());
  tally->items = tally->rows > 0 ? deserialize<Hll>(call, reader.rest().load()) : nullptr;
  return tally;
}

int64 finish_tally(Call call, Tally* tally) {
  return tally != nullptr ? std::min(finish_count(call, tally->items), tally->rows) : 0;
}

}  // namespace

SKETCH_AGGREGATE(hll_count, Gives::kDistinctCount, CountStep)
SKETCH_FUNCTION(hll_count_finish, finish_count)
SKETCH_FUNCTION(hll_count_double_finish, finish_cardinality)
SKETCH_FUNCTION(hll_count_slide_in, count_in)
SKETCH_FUNCTION(hll_count_slide_out, count_out)
SKETCH_FUNCTION(hll_count_finish_slide, finish_frame)

SKETCH_AGGREGATE(hll_count_distinct, Gives::kDistinctCount, TallyStep)
SKETCH_FUNCTION(hll_count_distinct_combine, combine_tallies)
SKETCH_FUNCTION(hll_count_distinct_serialize, serialize_tally)
SKETCH_FUNCTION(hll_count_distinct_deserialize, deserialize_tally)
SKETCH_FUNCTION(hll_count_distinct_finish, finish_tally)

}  // namespace sketch::pg
