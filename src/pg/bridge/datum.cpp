#include "pg/bridge/datum.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/builtins.h>
#include <utils/datum.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

varlena* detoast(varlena* value) {
  return server([&] { return pg_detoast_datum_packed(value); });
}

ValueType ValueType::of(MayRaise, Oid type) {
  ValueType found{};
  get_typlenbyval(type, &found.length, &found.by_value);
  return found;
}

Datum copy_datum(MayRaise, Arena* arena, Datum value, ValueType type) {
  MemoryContext caller = MemoryContextSwitchTo(context_of(arena));
  const Datum copy = datumCopy(value, type.by_value, type.length);
  MemoryContextSwitchTo(caller);
  return copy;
}

varlena* make_varlena(Bytes payload) {
  auto* value = static_cast<varlena*>(allocate(call_arena(), VARHDRSZ + payload.size()));
  SET_VARSIZE(value, VARHDRSZ + payload.size());
  copy_bytes(payload, VARDATA(value));
  return value;
}

varlena* make_text(Bytes utf8) {
  return server([&] {
    const char* source = utf8.empty() ? "" : text_of(utf8).data();
    const int size = static_cast<int>(utf8.size());
    const int encoding = GetDatabaseEncoding() == PG_SQL_ASCII ? PG_SQL_ASCII : PG_UTF8;
    const char* converted = pg_any_to_server(source, size, encoding);
    return converted == source ? cstring_to_text_with_len(source, size)
                               : cstring_to_text(converted);
  });
}

bool database_text_is_canonical() {
  return GetDatabaseEncoding() == PG_UTF8 || GetDatabaseEncoding() == PG_SQL_ASCII;
}

Bytes to_utf8(MayRaise, const char* text, size_t size) {
  const char* converted =
      database_text_is_canonical() ? text : pg_server_to_any(text, static_cast<int>(size), PG_UTF8);
  return bytes_of(converted, converted == text ? size : strlen(converted));
}

}  // namespace sketch::pg
