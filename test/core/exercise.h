// Puts any bytes through all that SQL could do with them. For the fuzzers and the damage tests.
#pragma once

#include <cmath>
#include <stdexcept>

#include "core/foreign/systems.h"
#include "core/hll/overlap.h"
#include "core/topk/changes.h"
#include "sketches.h"

namespace sketch::test {

inline void insist(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

// What a change gives must open again, unless the change is refused.
template <Sketch T, class Change>
void try_change(T sketch, Change change) {
  std::string value;
  try {
    change(sketch);
    value = stored(sketch);
  } catch (const Error& error) {
    insist(error.fault() != Fault::kBadBytes, "an accepted value turned out to be damaged");
    return;
  }
  validate<T>(arena(), bytes_of(value));
}

constexpr int64_t kProbes = 8;

inline void query(const Hll& sketch, const Hll::View& view) {
  const hll::Bounds bounds = sketch.estimate().bounds(0.95);
  insist(view.estimate().whole() == bounds.estimate, "the view's estimate differs");
  insist(0 < bounds.lower && bounds.lower <= bounds.estimate && bounds.estimate <= bounds.upper &&
             std::isfinite(bounds.upper),
         "the bounds are out of order");
  Hll other(arena(), HllParameters(6, sketch.scheme()));
  for (int64_t value = 0; value < 40; ++value) {
    add(other, value, 1, sketch.family());
  }
  const double jaccard = hll::jaccard(arena(), sketch, other);
  insist(jaccard >= 0 && jaccard <= 1, "the Jaccard index is out of range");
  const hll::Bounds rest = hll::Overlap(arena(), {&sketch, 1}, &other).bounds(0.95);
  insist(0 <= rest.lower && rest.lower <= rest.estimate && rest.estimate <= bounds.estimate &&
             rest.estimate <= rest.upper && std::isfinite(rest.upper),
         "the overlap is out of range");
  try_change(sketch, [&](Hll& each) { unite(each, other); });
  try_change(sketch, [](Hll& each) { each.resize(HllParameters(hll::kMinLog2m)); });
  try_change(sketch, [](Hll& each) {
    Writer writer(arena());
    export_foreign(writer, each, hll::StorageOptions());
    each = hll::import_foreign(arena(), writer.written()).value();
  });
}

inline void query(const Bloom& filter, const Bloom::View& view) {
  for (int64_t value = 0; value < kProbes; ++value) {
    insist(view.contains(item(value).hash) == filter.contains(item(value).hash), "probes differ");
  }
  insist(filter.load().items >= 0, "the load is out of range");
  try_change(filter, [&](Bloom& each) { each.intersect(filter); });
  try_change(filter, [](Bloom& each) { each.resize(BloomParameters(100, 0.1)); });
}

inline void query(const Cuckoo& filter, const Cuckoo::View& view) {
  for (int64_t value = 0; value < kProbes; ++value) {
    const uint64_t copies = filter.copies(item(value).hash);
    insist(
        view.copies(item(value).hash) == copies && view.contains(item(value).hash) == (copies > 0),
        "probes differ");
  }
  try_change(filter, [](Cuckoo& each) { each.resize(CuckooParameters(100, 0.1)); });
  try_change(filter, [](Cuckoo& each) {
    for (int64_t value = 0; value < kProbes; ++value) {
      each.remove({each.family(), item(value).hash});
    }
  });
}

template <Sketch T>
void query_counts(const T& sketch) {
  for (int64_t value = 0; value < kProbes; ++value) {
    const CountBounds count = sketch.bounds(item(value).hash);
    insist(0 <= count.lower && count.lower <= count.estimate && count.estimate <= count.upper &&
               count.upper <= sketch.total(),
           "the bounds are out of order");
  }
  insist(sketch.parameters().k == 0 || sketch.top(arena(), 3).size() <= 3, "the list is too long");
  for (const double factor : {0.0, 1e-7, 0.7}) {
    try_change(sketch, [&](T& each) { each.scale(factor); });
  }
  try_change(sketch, [](T& each) { add(each, 1, uint64_t{1} << 62, each.family()); });
  try_change(sketch, [&](T& each) {
    each.scale(0.5);
    unite(each, sketch);
  });
}

inline void query(const Cms& sketch, const Cms::View& view) {
  for (int64_t value = 0; value < kProbes; ++value) {
    insist(view.frequency(item(value).hash) == sketch.frequency(item(value).hash), "probes differ");
  }
  insist(sketch.inner_product(arena(), sketch) >= 0, "the join size is negative");
  try_change(sketch, [&](Cms& each) { each.subtract(sketch); });
  query_counts(sketch);
}

inline void query(const Topk& sketch, const Topk::View& view) {
  insist(view.total() == sketch.total(), "the totals differ");
  insist(sketch.above(arena(), 1).size() <= sketch.size(), "the list is too long");
  for (const topk::Change& each : topk::changes(arena(), sketch, sketch, 3)) {
    insist(each.certain() == 0, "a sketch differs from itself");
  }
  query_counts(sketch);
}

inline void query(const Quantiles& sketch, const Quantiles::View& view) {
  using quantiles::key_of;
  const quantiles::Distribution values(arena(), sketch);
  uint64_t earlier = 0;
  for (const double fraction : {0.0, 0.01, 0.5, 0.99, 1.0}) {
    const auto [lower, estimate, upper] = values.at(fraction);
    insist(earlier <= key_of(estimate) && key_of(lower) <= key_of(estimate) &&
               key_of(estimate) <= key_of(upper),
           "the bounds are out of order");
    insist(values.rank(estimate) >= 0 && values.rank(estimate) <= 1, "the rank is out of range");
    earlier = key_of(estimate);
  }
  int64_t left = view.total();
  for (const auto& bar : values.histogram(7)) {
    insist(bar.count >= 0, "a bar is negative");
    left -= bar.count;
  }
  insist(left == 0, "the bars do not add up");
  try_change(sketch, [](Quantiles& each) { each.resize(QuantilesParameters(2)); });
}

// False if the bytes are refused. Throws if they are accepted, and then misbehave.
template <Sketch T>
bool exercise(Bytes value) {
  try {
    validate<T>(arena(), value);
  } catch (const Error& error) {
    insist(error.fault() == Fault::kBadBytes, "bad bytes were reported as something else");
    return false;
  }
  const std::optional<T> sketch = decode<T>(arena(), value);
  if (!sketch) {
    return true;
  }
  if (const auto view = open_view<T>(value)) {
    query(*sketch, *view);
  }
  try_change(*sketch, [](T& each) {
    for (int64_t added = 0; added < kProbes; ++added) {
      add(each, added, 1, each.empty() ? Family::kNumber : each.family());
    }
  });
  try_change(*sketch, [&](T& each) {
    std::optional<T> sum = each;
    unite_stored(arena(), sum, value, arena());
    each = *sum;
  });
  return true;
}

// The value starts as one of another system does.
inline bool exercise_import(Bytes value) {
  std::string imported;
  try {
    imported = stored(hll::import_foreign(arena(), value).value());
  } catch (const Error& error) {
    insist(error.fault() == Fault::kBadBytes, "bad bytes were reported as something else");
    return false;
  }
  insist(exercise<Hll>(bytes_of(imported)), "an imported value does not open");
  return true;
}

}  // namespace sketch::test
