// Text and binary I/O. A sketch is read as a bytea is, and then validated.
#pragma once

#include "pg/bridge/entry.h"
#include "pg/generic/stored.h"

namespace sketch::pg {

// Returns null if the text is bad and the caller asked for a soft error.
varlena* parse_bytea(Call call);
varlena* receive_bytea(Call call);

// Text input, binary input and the cast from bytea all check a value with a function like this.
template <Sketch T>
NullableDatum accept_valid(varlena* value, int32 /*typmod*/) {
  validate<T>(call_arena(), payload_of(value));
  return to_datum(value);
}

inline int32 typmod_of(Call call) { return call.count() > 2 ? from_datum<int32>(call[2]) : -1; }

template <auto kAccept>
NullableDatum input(Call call) {
  varlena* value = parse_bytea(call);
  return value != nullptr ? kAccept(value, typmod_of(call)) : NullableDatum{0, false};
}

template <auto kAccept>
NullableDatum receive(Call call) {
  return kAccept(receive_bytea(call), typmod_of(call));
}

template <auto kAccept>
NullableDatum from_bytea(Call /*call*/, varlena* value) {
  return kAccept(detoast(value), -1);
}

}  // namespace sketch::pg
