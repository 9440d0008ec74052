// Answers percentile_cont and percentile_disc by reading quantiles_add_agg(x). The percentile_disc
// of a bigint also reads a second sketch, which has the digits that a double lacks.

#include <cfloat>

#include "pg/planner/aggregates.h"
#include "pg/planner/approximation.h"
#include "pg/planner/built_in.h"
#include "pg/planner/settings.h"

extern "C" {
#include <catalog/pg_type.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
}

namespace sketch::pg {
namespace {

bool is_continuous(const Aggref* call) {
  return call->aggfnoid == F_PERCENTILE_CONT_FLOAT8_FLOAT8 ||
         call->aggfnoid == F_PERCENTILE_CONT__FLOAT8_FLOAT8;
}

bool is_wanted_percentile(const Aggref* call) {
  return settings::approximate_percentiles &&
         (is_continuous(call) || call->aggfnoid == F_PERCENTILE_DISC_FLOAT8_ANYELEMENT ||
          call->aggfnoid == F_PERCENTILE_DISC__FLOAT8_ANYELEMENT);
}

// The type of the values that a percentile sorts.
struct SortedType {
  explicit SortedType(const Expr* input)
      : declared(exprType(as(input))),
        modifier(exprTypmod(as(input))),
        base(getBaseTypeAndTypmod(declared, &modifier)) {}

  // A numeric of any other size may overflow a double, or lose digits and its scale in one.
  bool fits_a_double() const {
    if (base == NUMERICOID) {
      const NumericSizes sizes(modifier);
      return sizes.scale <= sizes.precision && sizes.precision <= DBL_DIG;
    }
    return base == INT2OID || base == INT4OID || base == FLOAT4OID || base == FLOAT8OID;
  }

  Oid declared;
  int32 modifier;
  Oid base;
};

// A domain's constraints are not checked, since the exact aggregate checks none.
Expr* as_sorted_type(MayRaise raise, Expr* answer, const SortedType& type) {
  return as<Expr>(makeRelabelType(cast_to(raise, answer, type.base, type.modifier), type.declared,
                                  -1, InvalidOid, COERCE_IMPLICIT_CAST));
}

Expr* each_as_sorted_type(MayRaise raise, Expr* answers, const SortedType& type) {
  CaseTestExpr* element = makeNode(CaseTestExpr);
  element->typeId = get_element_type(exprType(as(answers)));
  element->typeMod = -1;
  if (element->typeId == type.declared) {
    return answers;
  }
  ArrayCoerceExpr* cast = makeNode(ArrayCoerceExpr);
  cast->arg = answers;
  cast->elemexpr = as_sorted_type(raise, as<Expr>(element), type);
  cast->resulttype = get_array_type(type.declared);
  cast->resulttypmod = -1;
  cast->coerceformat = COERCE_EXPLICIT_CAST;
  cast->location = -1;
  return as<Expr>(cast);
}

Expr* estimate_percentile(MayRaise raise, const Aggref* call, const Scope* /*scope*/) {
  const SortedType type(input_of(call));
  const bool is_bigint = type.base == INT8OID;
  const TypeCacheEntry* order = lookup_type_cache(type.base, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
  const Oid sorted_by = as<SortGroupClause>(linitial(call->aggorder))->sortop;
  if (!(is_bigint || type.fits_a_double()) ||
      (sorted_by != order->lt_opr && sorted_by != order->gt_opr)) {
    return nullptr;
  }

  const bool gives_array = call->aggtype != type.declared;
  const Oid element = is_bigint ? INT8OID : FLOAT8OID;
  const Oid builder = callable_function("quantiles_add_agg", 1);
  const Oid excess = callable_function("quantiles_excess", 1);
  const Oid reader = callable_function(
      is_continuous(call) ? "quantiles_percentile_cont" : "quantiles_percentile_disc",
      is_bigint ? 4 : 3, gives_array ? get_array_type(element) : element);
  if (!OidIsValid(builder) || !OidIsValid(excess) || !OidIsValid(reader) ||
      !may_execute(GetUserId(), call->aggfnoid)) {
    return nullptr;
  }

  const auto input_as = [&](Oid wanted) { return cast_to(raise, input_of(call), wanted); };
  List* arguments = list_of({call_beside(raise, call, builder, list_of({input_as(FLOAT8OID)})),
                             copyObjectImpl(linitial(call->aggdirectargs)),
                             makeBoolConst(sorted_by == order->gt_opr, false)});
  if (is_bigint) {
    Expr* beyond = function_call(raise, excess, list_of({input_as(INT8OID)}));
    arguments = lappend(arguments, call_beside(raise, call, builder, list_of({beyond})));
  }
  Expr* answer = function_call(raise, reader, arguments);
  return gives_array ? each_as_sorted_type(raise, answer, type)
                     : as_sorted_type(raise, answer, type);
}

}  // namespace

const Approximation kPercentile{is_wanted_percentile, estimate_percentile};

}  // namespace sketch::pg
