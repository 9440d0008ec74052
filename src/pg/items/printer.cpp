#include "pg/items/printer.h"

#include <array>

#include "pg/bridge/datum.h"

extern "C" {
#include <miscadmin.h>
#include <utils/float.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
#include <utils/numeric.h>
}

namespace sketch::pg {
namespace {

constexpr std::array<std::array<const char*, 2>, 5> kOutputSettings = {{
    {"DateStyle", "ISO"},
    {"IntervalStyle", "postgres"},
    {"TimeZone", "UTC"},
    {"extra_float_digits", "1"},
    {"bytea_output", "hex"},
}};

// The settings hold until the caller's nesting level ends, or until an error.
void pin_output_settings(MayRaise) {
  for (const auto& [name, value] : kOutputSettings) {
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  }
}

// The text must cast back to the other types of its family too: 1.0 to an integer, and a real to
// a double precision.
const char* text_of_value(MayRaise, const ItemType& type, FmgrInfo& output, Datum value) {
  if (type.layout == Layout::kNumeric) {
    return numeric_normalize(DatumGetNumeric(value));
  }
  if (type.layout == Layout::kFloat && type.length == sizeof(float)) {
    return float8out_internal(DatumGetFloat4(value));
  }
  return OutputFunctionCall(&output, value);
}

}  // namespace

Label ItemPrinter::unprinted(const Datum& value) const {
  if (type_.by_value) {
    return {object_bytes(value), this};
  }
  return {type_.length > 0 ? bytes_of(DatumGetPointer(value), type_.length) : bytes_of_datum(value),
          this};
}

// Makes a Datum of a kept item. It has to be copied, because labels are not aligned.
Datum ItemPrinter::restore(MayRaise, Bytes item) const {
  if (type_.by_value) {
    return load_as<Datum>(item.data());
  }
  const size_t header = type_.length > 0 ? 0 : VARHDRSZ;
  char* copy = static_cast<char*>(palloc(header + item.size()));
  if (header > 0) {
    SET_VARSIZE(copy, header + item.size());
  }
  copy_bytes(item, copy + header);
  return PointerGetDatum(copy);
}

void ItemPrinter::print(std::span<Bytes> items) const {
  server([&](MayRaise raise) {
    Oid output_function = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(type_.base, &output_function, &is_varlena);
    FmgrInfo output;
    fmgr_info(output_function, &output);

    const int nesting = NewGUCNestLevel();
    if (type_.family != Family::kNumber) {
      pin_output_settings(raise);
    }
    for (Bytes& item : items) {
      CHECK_FOR_INTERRUPTS();
      const char* text = text_of_value(raise, type_, output, restore(raise, item));
      item = to_utf8(raise, text, strlen(text));
    }
    AtEOXact_GUC(true, nesting);
  });
}

}  // namespace sketch::pg
