// The operator class of a type of sketch: an index column that keeps that sketch of its values.
#pragma once

#include "pg/generic/add_rows.h"
#include "pg/generic/aggregates.h"
#include "pg/generic/class_options.h"
#include "pg/generic/measure.h"

extern "C" {
#include <catalog/pg_type.h>
}

namespace sketch::pg {

// kParse reads the parameters of kAggregates, and kOptions name them in order.
template <Sketch T, auto kParse, const auto& kOptions, const OwnAggregate&... kAggregates>
class SketchMeasure final : public Measure {
  using Parameters = typename T::Parameters;

 public:
  static constexpr Oid kCastTo = TakesValues<T> ? FLOAT8OID : InvalidOid;

  SketchMeasure(Arena* arena, const IndexClass::Input& input)
      : parameters_(parse_options(input.options)), items_(arena, input.type, input.collation) {
    server([&](MayRaise raise) { check_hash_is_lasting(raise, input.type); });
  }

  static Measure* make(Arena* arena, const IndexClass::Input& input) {
    return create<SketchMeasure>(arena, arena, input);
  }

  static Datum declare(Call /*call*/, local_relopts* into) {
    constexpr CheckOptions kCheck = [](void* given, relopt_value* /*values*/, int /*count*/) {
      guarded([&] { parse_options(given); });
    };
    server([&](MayRaise raise) { declare_options(raise, into, kOptions, kCheck); });
    return 0;
  }

  Tally* begin(Arena* arena) override { return create<SketchTally>(arena, arena, *this); }

  bool may_serve(const Request& request) const override {
    return ((request.ours == &kAggregates) || ...);
  }

  bool serves(const Request& request) const override {
    if (!may_serve(request)) {
      return false;
    }
    const Parameters wanted = for_our_items(kParse(ParameterList(request.parameters)));
    if constexpr (CoarsenedByUnion<Parameters>) {
      return parameters_.is_as_fine_as(wanted);
    } else {
      return finer(parameters_, wanted) == parameters_;
    }
  }

 private:
  class SketchTally final : public Tally {
   public:
    SketchTally(Arena* arena, SketchMeasure& measure)
        : measure_(measure), sketch_(std::in_place, arena, measure.parameters_) {}

    NullableDatum partial_state(const Request& request) override {
      const Parameters wanted = kParse(ParameterList(request.parameters));
      State<T> state;
      if (values() == 0) {
        state.sketch.emplace(call_arena(), wanted);
      } else {
        sketch_->settle();
        sketch_->resize(measure_.for_our_items(wanted));
        state.sketch = std::move(sketch_);
      }
      return to_datum(serialize(Call(nullptr), &state));
    }

   private:
    void add_values(const Column& column, size_t first, size_t end) override {
      const Column* arguments = &column;
      const BatchInput input{{}, 0, {&arguments, 1}, nullptr, nullptr, 0};
      add_rows<Weights::kOne>(*sketch_, measure_.items_, input, first, end);
    }

    void merge_values(Reader& reader) override {
      unite_stored(sketch_->arena(), sketch_, reader.rest().load(), call_arena());
    }

    void write_values(Writer& writer) override { encode(writer, sketch_); }

    SketchMeasure& measure_;
    std::optional<T> sketch_;
  };

  static Parameters parse_options(const void* given) {
    return kParse(ParameterList(parameters_in(given, kOptions)));
  }

  // A type may leave a default to the family of its items.
  Parameters for_our_items(const Parameters& parameters) const {
    if constexpr (requires { parameters.chosen_for(Family::kNone); }) {
      return parameters.chosen_for(items_.family());
    } else {
      return parameters;
    }
  }

  Parameters parameters_;
  ItemReader items_;
};

}  // namespace sketch::pg

// Makes the symbol sketch_NAME_index_options, and the description of the class NAME_ops.
#define SKETCH_INDEX_CLASS(name, ...)                                                              \
  using name##_measure = SketchMeasure<__VA_ARGS__>;                                               \
  SKETCH_FUNCTION(name##_index_options, name##_measure::declare)                                   \
  const IndexClass name##_class(#name "_ops", sketch_##name##_index_options, name##_measure::make, \
                                name##_measure::kCastTo);
