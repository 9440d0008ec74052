#include "core/base/error.h"

#include <cstdarg>
#include <cstdio>

namespace sketch {

Error::Error(Fault fault, const char* format, ...) : fault_(fault) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message_.data(), message_.size(), format, arguments);
  va_end(arguments);
}

Error Error::with_detail(const char* format, ...) const {
  Error error = *this;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error.detail_.data(), error.detail_.size(), format, arguments);
  va_end(arguments);
  return error;
}

Error Error::with_hint(const char* format, ...) const {
  Error error = *this;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error.hint_.data(), error.hint_.size(), format, arguments);
  va_end(arguments);
  return error;
}

Phrase phrase(const char* format, ...) {
  Phrase words{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(words.data(), words.size(), format, arguments);
  va_end(arguments);
  return words;
}

void check_range(const char* name, double value, double low, double high, const char* hint) {
  const bool in_range = value >= low && value <= high;
  if (!in_range) {
    throw Error(Fault::kBadParameter, "%s must be between %.15g and %.15g, not %.16g", name, low,
                high, value)
        .with_hint("%s", hint);
  }
}

void refuse_bytes(const char* reason) {
  throw Error(Fault::kBadBytes, "invalid sketch value").with_detail("%s", reason);
}

}  // namespace sketch
