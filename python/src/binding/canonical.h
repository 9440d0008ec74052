// An item, once it is no longer a Python object.
#pragma once

#include <string>

#include "core/items/canonical.h"
#include "core/items/hash.h"
#include "core/items/spellings.h"

namespace sketch::python {

constexpr int64_t kMicrosecondsInASecond = 1'000'000;
constexpr int64_t kSecondsInADay = 86'400;

struct Canonical {
  bool is_none() const { return family == Family::kNone; }

  // Most items are one word, whose hash takes a few instructions if its length is known.
  [[gnu::always_inline]] Item hashed() const {
    const bool is_word = bytes.size() == sizeof(int64_t);
    return {family, is_word ? hash_integer(load_as<int64_t>(bytes.data())) : hash_bytes(bytes)};
  }

  // A sketch that has had char(n) items takes text without its trailing spaces.
  Canonical as_taken_by(Family held) const {
    if (family == Family::kText && ignores_padding(held)) [[unlikely]] {
      return {Family::kPaddedText, bytes_of(without_padding(text_of(bytes)))};
    }
    return *this;
  }

  Spellings spellings_for(Family held) const {
    return spellings_in(held, as_taken_by(held).hashed(), [&] { return hash_bytes(bytes); });
  }

  Family family = Family::kNone;
  Bytes bytes;
};

// Refuses an item that could not be stored in a list.
void check_listable(Canonical item);

// The text that the server would give the item. It is in the item's bytes, or else in the buffer.
Bytes label_of(Canonical item, std::string& buffer);

}  // namespace sketch::python
