// C++ values to and from Datums.
#pragma once

#include <concepts>
#include <optional>

#include "core/items/family.h"
#include "pg/bridge/server.h"

namespace sketch::pg {

inline varlena* varlena_of(Datum datum) {
  return reinterpret_cast<varlena*>(DatumGetPointer(datum));
}

inline bool is_plain(const varlena* value) {
  return !VARATT_IS_EXTERNAL(value) && !VARATT_IS_COMPRESSED(value);
}

[[gnu::always_inline]] inline Bytes payload_of(const varlena* plain) {
  return bytes_of(VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain));
}

varlena* detoast(varlena* value);

// The contents of any varlena, however it is stored.
inline Bytes bytes_of_datum(Datum datum) {
  varlena* value = varlena_of(datum);
  return payload_of(is_plain(value) ? value : detoast(value));
}

// How the values of a type are held in their Datums.
struct ValueType {
  static ValueType of(MayRaise, Oid type);

  int16 length;
  bool by_value;
};

// Copies a value of any type, as it is stored, into an arena.
Datum copy_datum(MayRaise, Arena* arena, Datum value, ValueType type);

varlena* make_varlena(Bytes payload);
varlena* make_text(Bytes utf8);

// True if text needs no conversion to be hashed. SQL_ASCII names no encoding, so it needs none.
bool database_text_is_canonical();
// Converts to UTF-8, the encoding of hashed text and of stored labels.
Bytes to_utf8(MayRaise, const char* text, size_t size);

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

// A function's argument. std::optional is for one that may be NULL.
template <class T>
T from_datum(NullableDatum argument) {
  if constexpr (std::constructible_from<T, NullableDatum>) {
    return T(argument);
  } else if constexpr (Optional<T>) {
    return argument.isnull ? T() : T(from_datum<typename T::value_type>(argument));
  } else if constexpr (std::is_pointer_v<T>) {
    return argument.isnull ? nullptr : reinterpret_cast<T>(DatumGetPointer(argument.value));
  } else if constexpr (std::same_as<T, Bytes>) {
    return bytes_of_datum(argument.value);
  } else if constexpr (std::same_as<T, double>) {
    return DatumGetFloat8(argument.value);
  } else if constexpr (std::same_as<T, bool>) {
    return DatumGetBool(argument.value);
  } else {
    static_assert(std::integral<T>);
    return static_cast<T>(argument.value);
  }
}

// A function's result, or a column of one. A C string is text.
template <class T>
NullableDatum to_datum(const T& value) {
  if constexpr (std::same_as<T, NullableDatum>) {
    return value;
  } else if constexpr (std::same_as<T, std::nullopt_t>) {
    return {0, true};
  } else if constexpr (Optional<T>) {
    return value ? to_datum(*value) : to_datum(std::nullopt);
  } else if constexpr (std::convertible_to<T, const char*>) {
    return to_datum(make_varlena(bytes_of(std::string_view(value))));
  } else if constexpr (std::same_as<T, FamilyName>) {
    return to_datum(value.data());
  } else if constexpr (std::is_pointer_v<T>) {
    return {PointerGetDatum(value), value == nullptr};
  } else if constexpr (std::same_as<T, double>) {
    return {Float8GetDatum(value), false};
  } else {
    static_assert(std::integral<T>);
    return {static_cast<Datum>(value), false};
  }
}

}  // namespace sketch::pg
