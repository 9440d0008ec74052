#include "pg/generic/io.h"

extern "C" {
#include <utils/builtins.h>
#if PG_VERSION_NUM >= 160000
#include <nodes/miscnodes.h>
#endif
}

namespace sketch::pg {

varlena* parse_bytea(Call call) {
  // A cast through text makes several passes over the value, with no check for a cancel.
  host::poll();
  varlena* value = varlena_of(server([&] { return byteain(call.info()); }));
#if PG_VERSION_NUM >= 160000
  // byteain() returns a value even after it has reported a bad hex digit.
  if (SOFT_ERROR_OCCURRED(call.info()->context)) {
    return nullptr;
  }
#endif
  return value;
}

varlena* receive_bytea(Call call) {
  return varlena_of(server([&] { return bytearecv(call.info()); }));
}

namespace {

// A sketch is always printed as hex, whatever bytea_output says.
NullableDatum output(Call /*call*/, Bytes value) {
  char* text = static_cast<char*>(allocate(call_arena(), 2 * value.size() + sizeof "\\x"));
  text[0] = '\\';
  text[1] = 'x';
  text[2 + hex_encode(text_of(value).data(), value.size(), text + 2)] = '\0';
  host::poll();
  return {CStringGetDatum(text), false};
}

}  // namespace

SKETCH_FUNCTION(out, output)

}  // namespace sketch::pg
