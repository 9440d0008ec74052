#include "pg/index_scan/link.h"

#include <algorithm>
#include <array>

#include "pg/planner/built_in.h"

extern "C" {
#include <access/nbtree.h>
#include <catalog/dependency.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_type.h>
#include <commands/extension.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
}

namespace sketch::pg {
namespace {

using Rule = Link::Rule;

struct KnownFunction {
  static constexpr int kEither = -1;

  Oid function;
  Rule rule;
  int input_argument;
  bool uses_session_zone = false;
};

constexpr auto kKnownFunctions = std::to_array<KnownFunction>({
    {F_DATE_TIMESTAMP, Rule::kOrdered, 0},
    {F_DATE_TIMESTAMPTZ, Rule::kOrdered, 0, true},
    {F_TIMESTAMP_DATE, Rule::kOrdered, 0},
    {F_TIMESTAMPTZ_DATE, Rule::kOrdered, 0},
    {F_DATE_TRUNC_TEXT_TIMESTAMP, Rule::kOrdered, 1},
    {F_DATE_TRUNC_TEXT_TIMESTAMPTZ, Rule::kOrdered, 1, true},
    {F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP, Rule::kOrdered, 1},
    {F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, Rule::kOrdered, 1},
    {F_DATE_PLI, Rule::kOrdered, 0},
    {F_DATE_MII, Rule::kOrdered, 0},
    {F_DATE_PL_INTERVAL, Rule::kOrdered, 0},
    {F_DATE_MI_INTERVAL, Rule::kOrdered, 0},
    {F_DATE_MI, Rule::kOrdered, KnownFunction::kEither},
    {F_TIMESTAMP_MI, Rule::kOrdered, KnownFunction::kEither},
    {F_TIMESTAMPTZ_MI, Rule::kOrdered, KnownFunction::kEither},
    {F_TIMESTAMP_TIMESTAMP_INT4, Rule::kOrdered, 0},
    {F_TIMESTAMPTZ_TIMESTAMPTZ_INT4, Rule::kOrdered, 0},
    {F_TIME_TIME_INT4, Rule::kOrdered, 0},
    {F_TO_TIMESTAMP_FLOAT8, Rule::kOrdered, 0},
    {F_TIMESTAMP_TIMESTAMPTZ, Rule::kShift, 0},
    {F_TIMESTAMPTZ_TIMESTAMP, Rule::kShift, 0},
    {F_TIME_TIMESTAMP, Rule::kShift, 0},
    {F_TIME_TIMESTAMPTZ, Rule::kShift, 0, true},
    {F_TIMEZONE_TEXT_TIMESTAMP, Rule::kShift, 1},
    {F_TIMEZONE_TEXT_TIMESTAMPTZ, Rule::kShift, 1},
    {F_TIMEZONE_INTERVAL_TIMESTAMP, Rule::kShift, 1},
    {F_TIMEZONE_INTERVAL_TIMESTAMPTZ, Rule::kShift, 1},
    {F_TIMESTAMP_PL_INTERVAL, Rule::kShift, 0},
    {F_TIMESTAMP_MI_INTERVAL, Rule::kShift, 0},
    {F_TIMESTAMPTZ_PL_INTERVAL, Rule::kShift, 0, true},
    {F_TIMESTAMPTZ_MI_INTERVAL, Rule::kShift, 0, true},
    {F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT, Rule::kTruncationInZone, 1},
    {F_EXTRACT_TEXT_TIMESTAMP, Rule::kField, 1},
    {F_EXTRACT_TEXT_TIMESTAMPTZ, Rule::kField, 1, true},
    {F_EXTRACT_TEXT_TIME, Rule::kField, 1},
    {F_DATE_PART_TEXT_TIMESTAMP, Rule::kField, 1},
    {F_DATE_PART_TEXT_TIMESTAMPTZ, Rule::kField, 1, true},
    {F_DATE_PART_TEXT_TIME, Rule::kField, 1},
    {F_EXTRACT_TEXT_INTERVAL, Rule::kField, 1},
    {F_DATE_PART_TEXT_INTERVAL, Rule::kField, 1},
    {F_TO_CHAR_TIMESTAMP_TEXT, Rule::kFormat, 0},
    {F_TO_CHAR_TIMESTAMPTZ_TEXT, Rule::kFormat, 0, true},
});

Oid argument_type(const Link& link, int which) {
  return exprType(as(list_nth(link.arguments, which)));
}

bool takes_only(const Link& link, std::initializer_list<Oid> types) {
  return all_in<Node>(link.arguments, [&](const Node* argument) {
    return std::find(types.begin(), types.end(), exprType(argument)) != types.end();
  });
}

bool takes_numbers(const Link& link) {
  return takes_only(link, {INT2OID, INT4OID, INT8OID, FLOAT4OID, FLOAT8OID, NUMERICOID});
}

// Dashboards bucket a time by arithmetic on its epoch.
bool is_ordered_arithmetic(MayRaise, const Node* node, const Link& link) {
  return takes_numbers(link) &&
         (calls_built_in(node, {"+", "-", "*"}) ||
          (link.input_argument == 0 &&
           calls_built_in(node, {"/", "div", "ceil", "ceiling", "floor", "round", "trunc", "float8",
                                 "int4", "int8", "numeric"})));
}

bool is_null_constant(const void* node) { return IsA(node, Const) && as<Const>(node)->constisnull; }

// It takes a width and a time, and perhaps a zone, with no origin or offset.
bool find_time_bucket(MayRaise, Link& link) {
  if (link.function < FirstNormalObjectId || link.input_argument != 1 ||
      argument_type(link, 0) != INTERVALOID ||
      strcmp(get_func_name(link.function), "time_bucket") != 0) {
    return false;
  }
  const Oid extension = getExtensionOfObject(ProcedureRelationId, link.function);
  const bool has_zone = list_length(link.arguments) == 5 && argument_type(link, 2) == TEXTOID &&
                        is_null_constant(list_nth(link.arguments, 3)) &&
                        is_null_constant(llast(link.arguments));
  link.rule = has_zone ? Rule::kTruncationInZone : Rule::kOrdered;
  return OidIsValid(extension) && extension == get_extension_oid("timescaledb", true) &&
         (has_zone || list_length(link.arguments) == 2);
}

// Both ends may differ from a bound that lies between them, so equality is judged by the order.
bool find_comparison(MayRaise, const Node* node, Link& link) {
  link.rule = Rule::kComparison;
  if (!takes_numbers(link) && !takes_only(link, {DATEOID, TIMESTAMPOID, TIMESTAMPTZOID}) &&
      !takes_only(link, {TIMEOID}) && !takes_only(link, {INTERVALOID})) {
    return false;
  }
  if (!calls_built_in(node, {"=", "<>"})) {
    return calls_built_in(node, {"<", "<=", ">", ">="});
  }
  const Oid left = argument_type(link, 0);
  link.function = get_opfamily_proc(lookup_type_cache(left, TYPECACHE_BTREE_OPFAMILY)->btree_opf,
                                    left, argument_type(link, 1), BTORDER_PROC);
  return OidIsValid(link.function);
}

bool find_rule(MayRaise raise, const Node* node, Link& link) {
  for (const KnownFunction& known : kKnownFunctions) {
    if (known.function == link.function) {
      link.rule = known.rule;
      link.uses_session_zone = known.uses_session_zone;
      return known.input_argument == link.input_argument ||
             known.input_argument == KnownFunction::kEither;
    }
  }
  if (link.function == F_RANGE_CONTAINS_ELEM || link.function == F_ELEM_CONTAINED_BY_RANGE) {
    link.rule = Rule::kContainment;
    const Oid range = argument_type(link, 1 - link.input_argument);
    return range == DATERANGEOID || range == TSRANGEOID || range == TSTZRANGEOID;
  }
  return is_ordered_arithmetic(raise, node, link) || find_time_bucket(raise, link) ||
         find_comparison(raise, node, link);
}

}  // namespace

bool uses_time(const void* expression, size_t time_keys) {
  return any_node(expression, [&](const Node* node) {
    return IsA(node, Var) && static_cast<size_t>(as<Var>(node)->varattno) <= time_keys;
  });
}

std::optional<Link> Link::of(MayRaise raise, const Node* node, size_t time_keys) {
  Link link{Rule::kOrdered, InvalidOid, NIL, -1, false};
  if (IsA(node, FuncExpr)) {
    link.function = as<FuncExpr>(node)->funcid;
    link.arguments = as<FuncExpr>(node)->args;
  } else if (IsA(node, OpExpr)) {
    link.function = get_opcode(as<OpExpr>(node)->opno);
    link.arguments = as<OpExpr>(node)->args;
  }
  int inputs = 0;
  for (int i = 0; i < list_length(link.arguments); ++i) {
    if (uses_time(list_nth(link.arguments, i), time_keys)) {
      link.input_argument = i;
      ++inputs;
    }
  }
  return inputs == 1 && find_rule(raise, node, link) ? std::optional(link) : std::nullopt;
}

}  // namespace sketch::pg
