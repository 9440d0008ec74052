#pragma once

#include <array>
#include <exception>

namespace sketch {

// The host maps each of these to an SQLSTATE, or to a class of exception.
enum class Fault {
  kBadParameter,
  kNullParameter,
  kBadBytes,
  kWrongType,
  kUnsupported,
  kTooLarge,
  kOverflow,
  kOutOfMemory,
  kInternal,
};

template <class Facts>
struct ErrorWith;

// An error in PostgreSQL's three parts. It owns no heap memory, so it can report the lack of any.
class Error : public std::exception {
 public:
  Error(Fault fault, const char* format, ...) __attribute__((format(printf, 3, 4)));

  Error with_detail(const char* format, ...) const __attribute__((format(printf, 2, 3)));
  Error with_hint(const char* format, ...) const __attribute__((format(printf, 2, 3)));
  // This comes last in a chain, because the calls above give a plain Error.
  template <class Facts>
  ErrorWith<Facts> with_facts(const Facts& facts) const {
    return {*this, facts};
  }

  Fault fault() const { return fault_; }
  const char* what() const noexcept override { return message_.data(); }
  const char* detail() const { return detail_.data(); }
  const char* hint() const { return hint_.data(); }

 private:
  using Text = std::array<char, 400>;

  Fault fault_;
  Text message_{};
  Text detail_{};
  Text hint_{};
};

// An error to which a host may give a more exact hint of its own, worded from these facts.
template <class Facts>
struct ErrorWith : Error {
  ErrorWith(const Error& error, const Facts& facts) : Error(error), facts(facts) {}

  Facts facts;
};

// A few words for a message, formatted as by printf.
using Phrase = std::array<char, 120>;
Phrase phrase(const char* format, ...) __attribute__((format(printf, 1, 2)));

// Refuses a parameter outside low to high, or NaN.
void check_range(const char* name, double value, double low, double high, const char* hint = "");

[[noreturn, gnu::cold]] void refuse_bytes(const char* reason);

// Decoders check their input with this. If the condition fails, the value is refused as invalid.
inline void require(bool holds, const char* reason) {
  if (!holds) [[unlikely]] {
    refuse_bytes(reason);
  }
}

}  // namespace sketch
