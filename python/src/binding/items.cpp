#include "binding/items.h"

#include <datetime.h>

#include <chrono>

#include "core/items/number.h"

namespace sketch::python {
namespace {

struct ItemTypes {
  py::handle decimal;
  py::handle uuid;
  // This one is a tuple of types.
  py::handle networks;
} item_types;

bool has_type(py::handle object, py::handle type) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr()));
}

bool is_network(py::handle object) {
  const auto types = py::reinterpret_borrow<py::tuple>(item_types.networks);
  return std::any_of(types.begin(), types.end(),
                     [&](py::handle each) { return has_type(object, each); });
}

// A NumPy scalar stands for the built-in value that this gives. Any other object stands for itself.
py::object built_in(py::handle object) {
  const std::string_view type = type_name_of(object);
  if (type.starts_with("numpy.int") || type.starts_with("numpy.uint")) {
    return checked(PyNumber_Index(object.ptr()));
  }
  return call(modules.values, "built_in", object);
}

int64_t days_since_1970(PyObject* date) {
  using namespace std::chrono;
  const sys_days days =
      year(PyDateTime_GET_YEAR(date)) / PyDateTime_GET_MONTH(date) / PyDateTime_GET_DAY(date);
  return days.time_since_epoch().count();
}

int64_t microseconds_of(int64_t days, int64_t seconds, int64_t microseconds) {
  return (days * kSecondsInADay + seconds) * kMicrosecondsInASecond + microseconds;
}

}  // namespace

void ItemReader::import_types() {
  PyDateTime_IMPORT;
  if (PyDateTimeAPI == nullptr) {
    throw py::error_already_set();
  }
  const auto kept = [](const char* name) {
    return py::object(modules.values.attr(name)).release();
  };
  item_types = {kept("Decimal"), kept("UUID"), kept("NETWORKS")};
}

// A bool is an int, and a datetime is a date, so the order of these tests matters.
Canonical ItemReader::read_other(py::handle object) {
  PyObject* raw = object.ptr();
  if (object.is_none()) {
    return {};
  }
  if (PyFloat_Check(raw)) {
    return read(Words::kFloat, std::bit_cast<uint64_t>(PyFloat_AS_DOUBLE(raw)));
  }
  if (PyBool_Check(raw)) {
    return read(Words::kBoolean, raw == Py_True ? 1 : 0);
  }
  if (PyLong_Check(raw)) {
    return integer(object);
  }
  if (PyBytes_Check(raw)) {
    return {Family::kBytea, bytes_of(PyBytes_AS_STRING(raw), PyBytes_GET_SIZE(raw))};
  }
  if (PyDate_Check(raw)) {
    return PyDateTime_Check(raw) ? moment(object) : read(Words::kDays, days_since_1970(raw));
  }
  if (has_type(object, item_types.uuid)) {
    return uuid(object);
  }
  if (has_type(object, item_types.decimal)) {
    return long_number(object);
  }
  if (is_network(object)) {
    return network(object);
  }
  if (const py::object plain = built_in(object); !plain.is(object)) {
    return read_other(plain);
  }
  throw Error(Fault::kUnsupported, "type %s cannot be an item of a sketch", type_name_of(object))
      .with_hint(
          "An item is an int, float, Decimal, str, bytes, bool, UUID, date, datetime or IP "
          "address.");
}

Canonical ItemReader::number(std::string_view decimal) {
  long_.clear();
  put_number(decimal, [&](Bytes part) { long_ += text_of(part); });
  return {Family::kNumber, bytes_of(long_)};
}

Canonical ItemReader::long_number(py::handle object) {
  return number(call(modules.values, "shortest_decimal", object).cast<std::string>());
}

Canonical ItemReader::moment(py::handle object) {
  PyObject* raw = object.ptr();
  if (!PyDateTime_CheckExact(raw) && call(modules.values, "is_missing", object).cast<bool>()) {
    return {};
  }
  const int64_t minutes = 60L * PyDateTime_DATE_GET_HOUR(raw) + PyDateTime_DATE_GET_MINUTE(raw);
  const int64_t local = microseconds_of(days_since_1970(raw) - kEpochDay,
                                        60 * minutes + PyDateTime_DATE_GET_SECOND(raw),
                                        PyDateTime_DATE_GET_MICROSECOND(raw));
  const py::object offset =
      PyDateTime_DATE_GET_TZINFO(raw) == Py_None ? py::none() : call(object, "utcoffset");
  if (!PyDelta_Check(offset.ptr())) {
    return fixed(Family::kTimestamp, local);
  }
  return fixed(Family::kTimestamptz,
               local - microseconds_of(PyDateTime_DELTA_GET_DAYS(offset.ptr()),
                                       PyDateTime_DELTA_GET_SECONDS(offset.ptr()),
                                       PyDateTime_DELTA_GET_MICROSECONDS(offset.ptr())));
}

// UUID.bytes is computed by Python code, and would take several times as long.
Canonical ItemReader::uuid(py::handle object) {
  const py::object number = checked(PyNumber_Index(object.attr("int").ptr()));
  const py::object high = number >> py::int_(64);
  return fixed(Family::kUuid,
               std::array{__builtin_bswap64(PyLong_AsUnsignedLongLongMask(high.ptr())),
                          __builtin_bswap64(PyLong_AsUnsignedLongLongMask(number.ptr()))});
}

Canonical ItemReader::network(py::handle object) {
  const auto [mask_length, address] =
      call(modules.values, "network", object).cast<std::pair<uint8_t, std::string>>();
  long_.clear();
  put_network(mask_length, bytes_of(address), [&](Bytes part) { long_ += text_of(part); });
  return {Family::kNetwork, bytes_of(long_)};
}

std::optional<double> ValueReader::read(Words words, uint64_t word) {
  switch (words) {
    case Words::kSigned:
      return static_cast<double>(static_cast<int64_t>(word));
    case Words::kUnsigned:
      return static_cast<double>(word);
    case Words::kFloat:
      return std::bit_cast<double>(word);
    default:
      throw Error(Fault::kWrongType, "Quantiles takes numbers, not an array of %s",
                  words == Words::kBoolean ? "bool" : "datetime64");
  }
}

std::optional<double> ValueReader::read_other(py::handle object) {
  if (object.is_none()) {
    return std::nullopt;
  }
  if (PyLong_Check(object.ptr()) && !PyBool_Check(object.ptr())) {
    const double value = PyLong_AsDouble(object.ptr());
    return PyErr_Occurred() == nullptr ? value : throw py::error_already_set();
  }
  if (has_type(object, item_types.decimal)) {
    return call(modules.values, "nearest_float", object).cast<double>();
  }
  if (const py::object plain = built_in(object); !plain.is(object)) {
    return read(plain);
  }
  throw Error(Fault::kWrongType, "Quantiles takes an int, float or Decimal, not %s",
              type_name_of(object));
}

std::optional<uint64_t> read_weight(py::handle object) {
  if (object.is_none()) {
    return std::nullopt;
  }
  if (!PyLong_Check(object.ptr())) {
    if (const py::object plain = built_in(object); !plain.is(object)) {
      return read_weight(plain);
    }
    throw Error(Fault::kWrongType, "weight must be an int, not %s", type_name_of(object));
  }
  int overflow = 0;
  const int64_t weight = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow != 0) {
    throw Error(Fault::kOverflow, "weight is out of range for type bigint");
  }
  return checked_weight(weight);
}

}  // namespace sketch::python
