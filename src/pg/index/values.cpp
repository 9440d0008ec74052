// A value is its length plus one, and then its bytes. A NULL is a 0.

#include "pg/index/values.h"

#include "pg/items/canonical.h"

namespace sketch::pg {

void write_value(Writer& writer, NullableDatum value, ValueType type) {
  if (value.isnull) {
    return writer.varint(0);
  }
  const Bytes bytes = type.by_value     ? object_bytes(value.value).first(type.length)
                      : type.length > 0 ? bytes_of(DatumGetPointer(value.value), type.length)
                                        : bytes_of_datum(value.value);
  writer.varint(bytes.size() + 1);
  writer.bytes(bytes);
}

NullableDatum read_value(Reader& reader, ValueType type) {
  const uint64_t stored_length = reader.varint();
  if (stored_length == 0) {
    return to_datum(std::nullopt);
  }
  const Bytes bytes = reader.take(stored_length - 1).load();
  if (type.length < 0) {
    return to_datum(make_varlena(bytes));
  }
  require(bytes.size() == static_cast<size_t>(type.length), "A key has the wrong length.");
  if (type.by_value) {
    Datum value = 0;
    copy_bytes(bytes, &value);
    // The server extends the sign of a short value as it reads a row.
    return to_datum(signed_value(value, 64 - 8 * type.length));
  }
  void* copy = allocate(call_arena(), bytes.size());
  copy_bytes(bytes, copy);
  return to_datum(copy);
}

void skip_value(Reader& reader) { reader.take(std::max<uint64_t>(reader.varint(), 1) - 1); }

}  // namespace sketch::pg
