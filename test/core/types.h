// One entry for each type of sketch. The tests of all types, and the fuzzers, know them from here.
#pragma once

#include <cmath>

#include "core/bloom/bloom.h"
#include "core/cms/cms.h"
#include "core/cuckoo/cuckoo.h"
#include "core/foreign/systems.h"
#include "core/hll/overlap.h"
#include "core/quantiles/distance.h"
#include "core/quantiles/histogram.h"
#include "core/quantiles/mean.h"
#include "core/sample/sample.h"
#include "core/topk/changes.h"
#include "sketches.h"

namespace sketch::test {

template <template <class...> class List>
using AllTypes = List<Hll, Bloom, Cuckoo, Cms, Topk, Quantiles, Sample>;

// An entry has these members:
//   kCoarse, kFine   Parameters at which no answer about kMostItems items depends on their order.
//   kSmall, kDense   Parameters that give each form in pinned.cpp, and the hash of its bytes.
//   query()          Asks all of the type's questions, and insists that the answers make sense.
template <Sketch T>
struct Entry;

template <Sketch T>
struct Pin {
  typename T::Parameters parameters;
  uint64_t digest;
};

constexpr int64_t kMostItems = 3000;
constexpr int64_t kProbes = 8;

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

template <>
struct Entry<Hll> {
  static inline const HllParameters kCoarse{9};
  static inline const HllParameters kFine{10};
  static inline const Pin<Hll> kSmall{HllParameters(), 0x3e4effdffa286292};
  static inline const Pin<Hll> kDense{HllParameters(), 0x01df4e35228c71f2};

  static void query(const Hll& sketch, const Hll::View& view) {
    const Bounds<double> bounds = sketch.estimate().bounds(0.95);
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
    const Bounds<double> rest = hll::Overlap(arena(), {&sketch, 1}, &other).bounds(0.95);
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
};

template <>
struct Entry<Bloom> {
  static inline const BloomParameters kCoarse{kMostItems, 0.1};
  static inline const BloomParameters kFine{kMostItems, 0.01};
  static inline const Pin<Bloom> kSmall{BloomParameters(1e6), 0x3fd7b89f8aa002d1};
  static inline const Pin<Bloom> kDense{BloomParameters(50'000), 0x28cf8aae5a3c78ef};

  static void query(const Bloom& filter, const Bloom::View& view) {
    for (int64_t value = 0; value < kProbes; ++value) {
      insist(view.contains(item(value).hash) == filter.contains(item(value).hash), "probes differ");
    }
    insist(filter.load().items >= 0, "the load is out of range");
    try_change(filter, [&](Bloom& each) { each.intersect(filter); });
    try_change(filter, [](Bloom& each) { each.resize(BloomParameters(100, 0.1)); });
  }
};

template <>
struct Entry<Cuckoo> {
  static inline const CuckooParameters kCoarse{kMostItems, 0.1};
  static inline const CuckooParameters kFine{kMostItems, 0.01};
  static inline const Pin<Cuckoo> kSmall{CuckooParameters(1e6), 0xecbb297b554f6e67};
  static inline const Pin<Cuckoo> kDense{CuckooParameters(50'000), 0xcde6baa7cd7e4a94};

  static void query(const Cuckoo& filter, const Cuckoo::View& view) {
    for (int64_t value = 0; value < kProbes; ++value) {
      const uint64_t copies = filter.copies(item(value).hash);
      insist(view.copies(item(value).hash) == copies &&
                 view.contains(item(value).hash) == (copies > 0),
             "probes differ");
    }
    try_change(filter, [](Cuckoo& each) { each.resize(CuckooParameters(100, 0.1)); });
    try_change(filter, [](Cuckoo& each) {
      for (int64_t value = 0; value < kProbes; ++value) {
        each.remove({each.family(), item(value).hash});
      }
    });
  }
};

template <>
struct Entry<Cms> {
  static inline const CmsParameters kCoarse{0.01, 0.1, kMostItems / 10};
  static inline const CmsParameters kFine{0.005, 0.05, kMostItems / 10};
  static inline const Pin<Cms> kSmall{CmsParameters(), 0x1461686e1293f5f2};
  static inline const Pin<Cms> kDense{CmsParameters(0.001, 0.01, 3), 0xdf23e53479a1d174};

  static void query(const Cms& sketch, const Cms::View& view) {
    for (int64_t value = 0; value < kProbes; ++value) {
      insist(view.frequency(item(value).hash) == sketch.frequency(item(value).hash),
             "probes differ");
    }
    insist(sketch.inner_product(arena(), sketch) >= 0, "the join size is negative");
    try_change(sketch, [&](Cms& each) { each.subtract(sketch); });
    query_counts(sketch);
  }
};

template <>
struct Entry<Topk> {
  static inline const TopkParameters kCoarse{5, kMostItems};
  static inline const TopkParameters kFine{10, kMostItems};
  static inline const Pin<Topk> kSmall{TopkParameters(10, 100), 0xc526c92508815910};
  static inline const Pin<Topk> kDense{TopkParameters(10, 200), 0x94ae008cc80a520d};

  static void query(const Topk& sketch, const Topk::View& view) {
    insist(view.total() == sketch.total(), "the totals differ");
    insist(sketch.above(arena(), 1).size() <= sketch.size(), "the list is too long");
    for (const topk::Change& each : topk::changes(arena(), sketch, sketch, 3)) {
      insist(each.certain() == 0, "a sketch differs from itself");
    }
    query_counts(sketch);
  }
};

template <>
struct Entry<Quantiles> {
  static inline const QuantilesParameters kCoarse{200};
  static inline const QuantilesParameters kFine{300};
  static inline const Pin<Quantiles> kSmall{QuantilesParameters(), 0x9cf779d023c0b420};
  static inline const Pin<Quantiles> kDense{QuantilesParameters(), 0x2cc76c36525b8c7d};

  static void query(const Quantiles& sketch, const Quantiles::View& view) {
    using quantiles::key_of;
    const quantiles::Distribution values(arena(), sketch);
    uint64_t earlier = 0;
    for (const double fraction : {0.0, 0.01, 0.5, 0.99, 1.0}) {
      const auto [lower, estimate, upper] = values.at(fraction);
      insist(earlier <= key_of(estimate) && key_of(lower) <= key_of(estimate) &&
                 key_of(estimate) <= key_of(upper),
             "the bounds are out of order");
      const auto rank = values.rank(estimate);
      const double share = rank.estimate.value_or(rank.lower);
      insist(rank.lower >= 0 && rank.lower <= share && share <= rank.upper && rank.upper <= 1,
             "the bounds of a rank are out of order");
      earlier = key_of(estimate);
    }
    const uint64_t mean = key_of(quantiles::mean(values, {0.01, 0.99}));
    insist(mean >= key_of(values.at(0).lower) &&
               (mean <= key_of(values.at(1).upper) || mean == quantiles::kNanKey),
           "the mean is not among the values");
    insist(distance(values, values).estimate == 0, "a sketch differs from itself");
    const std::array edges = {-1.0, 0.0, 1.5, 1e9};
    for (const auto& bars : {even_bars(values, 7), bars_between(values, edges)}) {
      int64_t left = view.total();
      for (const quantiles::Bar& bar : bars) {
        insist(bar.count >= 0, "a bar is negative");
        left -= bar.count;
      }
      insist(left == 0, "the bars do not add up");
    }
    try_change(sketch, [](Quantiles& each) { each.resize(QuantilesParameters(2)); });
  }
};

template <>
struct Entry<Sample> {
  static inline const SampleParameters kCoarse{100};
  static inline const SampleParameters kFine{300};
  static inline const Pin<Sample> kSmall{SampleParameters(), 0x573e1c2d5339dd3f};
  static inline const Pin<Sample> kDense{SampleParameters(), 0x1414883b2569ee40};

  static void query(const Sample& sketch, const Sample::View& view) {
    size_t heavy = 0;
    sketch.for_each([&](Bytes /*label*/, int64_t weight) { heavy += weight >= 2 ? 1 : 0; });
    insist(view.count_from(2) == heavy && view.count_from(0) == sketch.size(), "counts differ");
    const auto [lower, estimate, upper] = view.rate().bounds(heavy, 0.95);
    insist(static_cast<double>(heavy) <= lower && lower <= estimate && estimate <= upper &&
               std::isfinite(upper),
           "the bounds are out of order");
    try_change(sketch, [](Sample& each) { each.resize(SampleParameters(1)); });
    try_change(sketch, [](Sample& each) { add(each, 1, uint64_t{1} << 62, each.family()); });
  }
};

}  // namespace sketch::test
