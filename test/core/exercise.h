// Puts any bytes through all that SQL could do with them. For the fuzzers and the damage tests.
#pragma once

#include "types.h"

namespace sketch::test {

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
    Entry<T>::query(*sketch, *view);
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
