#include "pg/scan/widening.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace sketch::pg {

std::optional<Widening> Widening::of(const Expr* expression) {
  const Oid cast = IsA(expression, FuncExpr) ? as<FuncExpr>(expression)->funcid : InvalidOid;
  const bool widens = cast == F_FLOAT8_INT2 || cast == F_FLOAT8_INT4 || cast == F_FLOAT8_INT8 ||
                      cast == F_FLOAT8_FLOAT4;
  if (!widens ||
      !IsA(without_relabeling(as<Expr>(linitial(as<FuncExpr>(expression)->args))), Var)) {
    return std::nullopt;
  }
  return Widening(cast == F_FLOAT8_FLOAT4);
}

// The Datum of any integer has its sign extended to 64 bits.
void Widening::apply(const Column& from, Column& to, size_t rows) const {
  std::copy_n(from.nulls.begin(), rows, to.nulls.begin());
  for (size_t row = 0; row < rows; ++row) {
    const Datum value = from.values[row];
    to.values[row] = Float8GetDatum(is_of_reals_ ? double{DatumGetFloat4(value)}
                                                 : static_cast<double>(DatumGetInt64(value)));
  }
}

}  // namespace sketch::pg
