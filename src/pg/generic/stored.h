// Sketches as SQL values.
#pragma once

#include <optional>

#include "core/storage.h"
#include "pg/bridge/datum.h"

namespace sketch::pg {

// An argument that may be NULL, compressed or out of line. It is fetched only as far as needed.
class StoredValue : private Slicer {
 public:
  // A slice of a TOASTed value costs about as much as this many bytes of the whole.
  static constexpr size_t kSliceCost = 8192;

  explicit StoredValue(NullableDatum argument) : argument_(argument) {}

  bool is_null() const { return argument_.isnull; }
  NullableDatum unchanged() const { return argument_; }
  const varlena* raw() const { return varlena_of(argument_.value); }

  Bytes bytes() const {
    if (whole_.empty()) {
      whole_ = bytes_of_datum(argument_.value);
    }
    return whole_;
  }
  // A plain copy, which is the caller's to release.
  varlena* copy_to(Arena* arena) const;
  // The size of the bytes if they can be read in slices, or else 0.
  size_t sliceable_size() const;
  // It lasts as long as this object.
  Region region() const { return is_plain(raw()) || !whole_.empty() ? bytes() : fetched_region(); }

 private:
  Region fetched_region() const;
  Bytes slice(size_t offset, size_t size) const final;

  NullableDatum argument_;
  mutable Bytes whole_;
};

// NULL reads as the blank sketch.
template <Sketch T>
class Stored final : public StoredValue {
 public:
  using StoredValue::StoredValue;

  std::optional<T> load(Arena* arena = call_arena()) const {
    return is_null() ? std::nullopt : decode<T>(arena, bytes());
  }

  // For readers to which blank and empty are the same.
  T load_or_empty() const {
    std::optional<T> sketch = load();
    return sketch ? std::move(*sketch) : T(call_arena(), typename T::Parameters());
  }

  std::optional<Header<typename T::Parameters>> header() const {
    if (is_null()) {
      return std::nullopt;
    }
    Reader reader(region());
    return read_header<T>(reader);
  }

  std::optional<typename T::View> view() const {
    return is_null() ? std::nullopt : open_view<T>(region());
  }
};

// If the sketch equals the value that it was made from, this returns that very value. An UPDATE
// then finds the old TOAST pointer, and writes nothing again.
template <Sketch T>
NullableDatum store_if_changed(std::optional<T>& sketch, const StoredValue& original) {
  Writer writer(call_arena());
  encode(writer, sketch);
  if (!original.is_null() && text_of(original.bytes()) == text_of(writer.written())) {
    return original.unchanged();
  }
  return to_datum(make_varlena(writer.written()));
}

template <Sketch T>
NullableDatum store(std::optional<T>& sketch) {
  return store_if_changed(sketch, StoredValue({0, true}));
}

template <Sketch T>
NullableDatum store(T sketch) {
  std::optional<T> whole(std::move(sketch));
  return store(whole);
}

// The stored value after change(sketch). NULL stays NULL, and blank stays blank.
template <Sketch T, class Change>
NullableDatum changed(const Stored<T>& stored, Change change) {
  std::optional<T> sketch = stored.load();
  if (!sketch) {
    return stored.unchanged();
  }
  change(*sketch);
  return store_if_changed(sketch, stored);
}

}  // namespace sketch::pg
