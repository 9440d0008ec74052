#include "pg/items/printer.h"

#include <array>

#include "pg/bridge/datum.h"

extern "C" {
#include <miscadmin.h>
#include <utils/guc.h>
}

namespace sketch::pg {
namespace {

constexpr std::array<std::array<const char*, 2>, 6> kOutputSettings = {{
    {"DateStyle", "ISO"},
    {"IntervalStyle", "postgres"},
    {"TimeZone", "UTC"},
    {"extra_float_digits", "1"},
    {"bytea_output", "hex"},
    {"lc_monetary", "C"},
}};

// These settings hold until the caller ends its GUC nesting level, or until an error.
void pin_output_settings(MayRaise) {
  for (const auto& [name, value] : kOutputSettings) {
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  }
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
    const int nesting = NewGUCNestLevel();
    if (type_.family != Family::kNumber) {
      pin_output_settings(raise);
    }
    for (Bytes& item : items) {
      CHECK_FOR_INTERRUPTS();
      const char* text = normal_text(raise, types_, type_, restore(raise, item), wording_);
      item = to_utf8(raise, text, strlen(text));
    }
    AtEOXact_GUC(true, nesting);
  });
}

}  // namespace sketch::pg
