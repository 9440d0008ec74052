// From Python's objects to items, values and weights. Reading any of them may run Python code.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "binding/canonical.h"
#include "binding/interpreter.h"

namespace sketch::python {

// What the 64-bit words of an array stand for. The values are those of Words in _batches.py.
enum class Words { kSigned, kUnsigned, kFloat, kBoolean, kDays, kMicroseconds };

// An item's bytes last until the next is read, and no longer than the object that it came from.
class ItemReader {
 public:
  static void import_types();

  [[gnu::always_inline]] Canonical read(py::handle object) {
    if (PyLong_CheckExact(object.ptr())) {
      return integer(object);
    }
    return PyUnicode_Check(object.ptr()) ? text(object) : read_other(object);
  }

  // Days and microseconds count from 1970.
  Canonical read(Words words, uint64_t word) {
    switch (words) {
      case Words::kSigned:
        return fixed(Family::kNumber, word);
      case Words::kUnsigned:
        return word <= INT64_MAX ? fixed(Family::kNumber, word) : number(std::to_string(word));
      case Words::kFloat:
        return fixed(Family::kFloat, canonical_float(std::bit_cast<double>(word)));
      case Words::kBoolean:
        return fixed(Family::kBoolean, word);
      case Words::kDays:
        return fixed(Family::kDate, word - kEpochDay);
      case Words::kMicroseconds:
        break;
    }
    return fixed(Family::kTimestamp, word - kEpochDay * kSecondsInADay * kMicrosecondsInASecond);
  }

 private:
  template <class T>
  Canonical fixed(Family family, const T& value) {
    copy_bytes(object_bytes(value), short_.data());
    return {family, Bytes(short_).first(sizeof value)};
  }

  [[gnu::always_inline]] Canonical integer(py::handle object) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    return overflow == 0 ? fixed(Family::kNumber, value) : long_number(object);
  }

  static Canonical text(py::handle object) {
    Py_ssize_t size = 0;
    const char* utf8 = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
    if (utf8 == nullptr) [[unlikely]] {
      throw py::error_already_set();
    }
    return {Family::kText, bytes_of(utf8, size)};
  }

  Canonical read_other(py::handle object);
  Canonical number(std::string_view decimal);
  Canonical long_number(py::handle object);
  Canonical moment(py::handle object);
  Canonical uuid(py::handle object);
  Canonical network(py::handle object);

  std::array<uint8_t, 16> short_;
  std::string long_;
};

// Reads the values of a quantiles sketch. It gives nothing for None.
class ValueReader {
 public:
  static std::optional<double> read(py::handle object) {
    return PyFloat_Check(object.ptr()) ? PyFloat_AS_DOUBLE(object.ptr()) : read_other(object);
  }
  static std::optional<double> read(Words words, uint64_t word);

 private:
  static std::optional<double> read_other(py::handle object);
};

// Gives nothing for None.
std::optional<uint64_t> read_weight(py::handle object);

}  // namespace sketch::python
