// The plain functions that every type has.
#pragma once

#include "core/items/weights.h"
#include "pg/generic/parameters.h"
#include "pg/generic/stored.h"
#include "pg/items/reader.h"

namespace sketch::pg {

template <Sketch T, auto kParse>
NullableDatum make_empty(Call call) {
  return store(T(call_arena(), kParse(ParameterList(call.from(0)))));
}

template <Sketch T>
NullableDatum union_of(Call /*call*/, const Stored<T>& a, const Stored<T>& b) {
  std::optional<T> sketch = a.load();
  if (!b.is_null()) {
    const Bytes other = b.bytes();
    check_union(sketch, b.header());
    unite_stored(call_arena(), sketch, other, call_arena());
  }
  return store_if_changed(sketch, a);
}

// kParse gets the sketch's own parameters, for those that are left out.
template <Sketch T, auto kParse>
NullableDatum resized(const Stored<T>& stored, ParameterList given) {
  const auto header = stored.header();
  const auto wanted = kParse(given, header ? header->parameters() : typename T::Parameters());
  if (stored.is_null() || (header && header->parameters() == wanted)) {
    return stored.unchanged();
  }
  std::optional<T> sketch = stored.load();
  resize_to(call_arena(), sketch, wanted);
  return store(sketch);
}

// T_resize(sketch, parameters)
template <Sketch T, auto kParse>
NullableDatum resize(Call call, const Stored<T>& stored) {
  return resized<T, kParse>(stored, ParameterList(call.from(1)));
}

// What a sketch keeps of the value that was read last. A binding overloads this if its type keeps
// something other than the value's own text.
template <Sketch T>
Label label_for(const T& /*sketch*/, ItemReader& items, const Datum& value) {
  return items.label(value);
}

// A binding overloads this if its type does not always take our own hashes.
template <Sketch T>
[[gnu::always_inline]] inline void add_item(T& sketch, ItemReader& items, Datum value,
                                            uint64_t weight) {
  if constexpr (TakesValues<T>) {
    sketch.add_value(DatumGetFloat8(value), weight);
  } else if constexpr (Unweighted<T>) {
    sketch.add(items.read(value));
  } else {
    sketch.add(items.read(value), weight, [&] { return label_for(sketch, items, value); });
  }
}

template <Sketch T>
T& ready_for_items(std::optional<T>& sketch) {
  if (!sketch) {
    sketch.emplace(call_arena(), typename T::Parameters());
  }
  return *sketch;
}

template <Sketch T>
Family family_of(const std::optional<T>& sketch) {
  return sketch ? sketch->family() : Family::kNone;
}

// T_add(sketch, item [, weight])
template <Sketch T>
NullableDatum add(Call call, const Stored<T>& stored, NullableDatum item) {
  auto& items = call.site<ItemReader>();
  const auto weight = call.count() > 2 ? from_datum<std::optional<int64>>(call[2]) : 1;
  std::optional<T> sketch = stored.load();
  if (weight && !item.isnull) {
    items.adapt_to(family_of(sketch));
    add_item(ready_for_items(sketch), items, item.value, checked_weight(*weight));
  }
  return store_if_changed(sketch, stored);
}

template <Sketch T>
NullableDatum add_all(Call call, const Stored<T>& stored, NullableDatum array) {
  auto& items = call.site<ArrayReader>();
  std::optional<T> sketch = stored.load();
  if (array.isnull) {
    return store_if_changed(sketch, stored);
  }
  items.adapt_to(family_of(sketch));
  // Adding to a batch first means that a decayed sketch rounds once, and not for every item.
  std::optional<T> batch;
  if constexpr (Decaying<T>) {
    if (sketch && sketch->has_multiplier()) {
      batch.emplace(call_arena(), sketch->parameters());
    }
  }
  items.for_each_in(array.value, [&](Datum item) {
    add_item(ready_for_items(batch ? batch : sketch), items, item, 1);
  });
  settle(batch);
  unite(call_arena(), sketch, batch);
  return store_if_changed(sketch, stored);
}

// T_scale(sketch, factor)
template <Sketch T>
NullableDatum scale(Call /*call*/, const Stored<T>& stored, std::optional<double> factor) {
  if (!factor) {
    return stored.unchanged();
  }
  check_factor(*factor);
  return changed(stored, [&](T& sketch) { sketch.scale(*factor); });
}

template <Sketch T>
int64 total(Call /*call*/, const Stored<T>& stored) {
  const auto view = stored.view();
  return view ? view->total() : 0;
}

// The items that T_items(sketch [, n]) asks for.
template <Sketch T>
auto best_items(Call call, const T& sketch) {
  return best_of(call_arena(), sketch, ParameterList(call.from(1)).get<int32>(0, "n"));
}

}  // namespace sketch::pg
