// One way to build, store and open any of the sketches. Items are bigints.
#pragma once

#include <stdexcept>
#include <string>

#include "core/items/hash.h"
#include "core/items/labels.h"
#include "core/sample/sample.h"
#include "core/storage.h"
#include "host.h"

namespace sketch::test {

inline Item item(int64_t value) { return {Family::kNumber, hash_integer(value)}; }

inline Item text_item(int64_t value) {
  return {Family::kText, hash_bytes(bytes_of("key-" + std::to_string(value)))};
}

template <Sketch T>
void add(T& sketch, int64_t value, uint64_t weight = 1, Family family = Family::kNumber) {
  // A text's label must give its hash.
  const Item hashed{
      family, is_text(family) ? hash_bytes(bytes_of(std::to_string(value))) : hash_integer(value)};
  if constexpr (TakesValues<T>) {
    sketch.add_value(static_cast<double>(value), weight);
  } else if constexpr (Unweighted<T>) {
    sketch.add(hashed);
  } else {
    std::string text;
    sketch.add(hashed, weight, [&] { return Label{bytes_of(text = std::to_string(value))}; });
  }
}

// A sample keeps the canonical bytes of an integer or a uuid, and not its label.
inline void add(Sample& sketch, int64_t value, uint64_t weight = 1,
                Family family = Family::kNumber) {
  std::string kept = std::to_string(value);
  if (family == Family::kNumber || family == Family::kUuid) {
    kept = text_of(object_bytes(value));
    kept.resize(family == Family::kUuid ? 16 : 8);
  }
  sketch.add({family, hash_bytes(bytes_of(kept))}, weight, [&] { return Label{bytes_of(kept)}; });
}

// A sketch of the items from `first` up to, but without, `end`.
template <Sketch T>
T build(const typename T::Parameters& parameters, int64_t first, int64_t end) {
  T sketch(arena(), parameters);
  for (int64_t value = first; value < end; ++value) {
    add(sketch, value);
  }
  sketch.settle();
  return sketch;
}

template <Sketch T>
std::string stored(std::optional<T> sketch) {
  Writer writer(arena());
  encode(writer, sketch);
  return std::string(text_of(writer.written()));
}

template <Sketch T>
std::string stored(const T& sketch) {
  return stored(std::optional(sketch));
}

template <Sketch T>
T opened(const std::string& value) {
  validate<T>(arena(), bytes_of(value));
  return decode<T>(arena(), bytes_of(value)).value();
}

template <Sketch T>
T reopened(const T& sketch) {
  return opened<T>(stored(sketch));
}

template <Sketch T>
T united(T a, const T& b) {
  unite(a, b);
  a.settle();
  return a;
}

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

}  // namespace sketch::test
