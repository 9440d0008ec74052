// Sketches to and from stored bytes: the frame that every type shares. See docs/format.md.
#pragma once

#include <optional>

#include "core/union.h"

namespace sketch {

// A blank sketch has no header.
template <Sketch T, class P = typename T::Parameters>
std::optional<Header<P>> read_header(Reader& reader) {
  const Version version = read_kind(reader, kKindOf<T>);
  if (reader.remaining() == 0) {
    return std::nullopt;
  }
  const Family family{reader.varint()};
  return Header<P>(P::read(reader, version), family, version);
}

// A blank or empty sketch has no view.
template <Sketch T>
std::optional<typename T::View> open_view(Region value) {
  Reader reader(value);
  const auto header = read_header<T>(reader);
  if (!header || header->empty()) {
    return std::nullopt;
  }
  return std::optional<typename T::View>(std::in_place, *header, reader);
}

// Decoding is memory-safe on any bytes, but only validate() checks that they make sense.
template <Sketch T>
std::optional<T> decode(Arena* arena, Bytes value) {
  Reader reader(value);
  const auto header = read_header<T>(reader);
  if (!header) {
    return std::nullopt;
  }
  if (header->empty()) {
    return T(arena, header->parameters());
  }
  return T(arena, typename T::View(*header, reader));
}

template <Sketch T>
void encode(Writer& writer, std::optional<T>& sketch, Extent extent = Extent::kStored) {
  static_assert(TakesValues<T> || kKindOf<T>.latest_version >= kFamilyVersion,
                "a type that takes any item must read the version that every family needs");
  if (!sketch) {
    write_kind(writer, kKindOf<T>, kFirstVersion);
    return;
  }
  sketch->settle();
  write_kind(writer, kKindOf<T>, sketch->version_needed());
  writer.varint(number_of(sketch->family()));
  sketch->parameters().write(writer);
  if (sketch->empty()) {
    return;
  }
  if constexpr (CutsWhenStored<T>) {
    sketch->write(writer, extent);
  } else {
    sketch->write(writer);
  }
}

// Accepts only what encode() writes, so that each sketch has one coding. Gives the decoded sketch.
template <Sketch T>
std::optional<T> validate(Arena* arena, Bytes value) {
  try {
    std::optional<T> sketch = decode<T>(arena, value);
    if (sketch) {
      sketch->parameters().verify();
    }
    if (sketch && !sketch->empty()) {
      require(sketch->has_valid_family(), "Its item family is unknown.");
      sketch->verify();
    }
    Writer writer(arena);
    encode(writer, sketch, Extent::kWhole);
    require(text_of(writer.written()) == text_of(value), "Its parts do not agree with each other.");
    return sketch;
  } catch (const Error& cause) {
    refuse_value(kKindOf<T>, cause);
  }
}

// Merges a stored value as unite() would. Temporary data goes to `scratch`.
template <Sketch T>
void unite_stored(Arena* arena, std::optional<T>& into, Bytes value, Arena* scratch) {
  if constexpr (MergesViews<T>) {
    if (into && !into->empty()) {
      const auto view = open_view<T>(value);
      if (view && view->family() == into->family() && into->try_merge(*view, scratch)) {
        return;
      }
    }
  }
  unite(arena, into, decode<T>(scratch, value));
}

}  // namespace sketch
