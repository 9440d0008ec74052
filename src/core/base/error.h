#pragma once

#include <array>
#include <cstdint>
#include <exception>

namespace sketch {

// The host maps each of these to an SQLSTATE.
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

// What would put an error right, where the words for that depend on the host's own names.
struct Remedy {
  enum Action {
    kNone,
    kMatchItem,      // The numbers are the sketch's family and the item's.
    kMatchFamilies,  // The numbers are the two sketches' families.
    kBuildFiner,     // The numbers are the wanted log2m and the present one.
    kKeepCandidates,
    kHashForExport,
    kFoldForExport,  // The first number is the largest log2m that can be exported.
    kNameItemType,
    kResize,
    kResizeFilter,
    kRaiseCapacity,
    kDropCapacity,  // The first number has the bits of the filter's error rate.
    kMatchSchemes,  // The first number is the foreign scheme.
  };

  Action action = kNone;
  uint64_t first = 0;
  uint64_t second = 0;
  const char* type = nullptr;
};

// An error in PostgreSQL's three parts. It owns no heap memory, so it can report the lack of any.
class Error : public std::exception {
 public:
  Error(Fault fault, const char* format, ...) __attribute__((format(printf, 3, 4)));

  Error with_detail(const char* format, ...) const __attribute__((format(printf, 2, 3)));
  Error with_hint(const char* format, ...) const __attribute__((format(printf, 2, 3)));
  Error with_remedy(Remedy remedy) const;

  Fault fault() const { return fault_; }
  const char* what() const noexcept override { return message_.data(); }
  const char* detail() const { return detail_.data(); }
  const char* hint() const { return hint_.data(); }
  const Remedy& remedy() const { return remedy_; }

 private:
  using Text = std::array<char, 400>;

  Fault fault_;
  Text message_{};
  Text detail_{};
  Text hint_{};
  Remedy remedy_;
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
