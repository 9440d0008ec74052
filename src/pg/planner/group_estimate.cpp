#include "pg/planner/group_estimate.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "pg/generic/parameters.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/built_in.h"
#include "pg/planner/expressions.h"

extern "C" {
#include <catalog/pg_statistic.h>
#include <utils/lsyscache.h>
#include <utils/selfuncs.h>
}

namespace sketch::pg {
namespace {

// Parameters that are not constants are unknown until the rows come. Working them out here could
// raise an error that the query would not.
Footprint footprint_of(const Aggref* call, const OwnAggregate& aggregate) {
  std::array<NullableDatum, kMostParameters> values{};
  size_t count = 0;
  for (const Const* value : Each<Const>(arguments_of(call, aggregate.first_parameter()))) {
    if (!IsA(value, Const) || count == values.size()) {
      constexpr double kMostBytesAnItem = 256;
      return {kMostBytesAnItem, kMaxSketchBytes};
    }
    values[count++] = {value->constvalue, value->constisnull};
  }
  return aggregate.footprint_with(ParameterList(std::span(values).first(count)));
}

bool merges(const Aggref* call, const OwnAggregate& aggregate) {
  return raising(
      [&](MayRaise raise) { return aggregate.merges(raise, linitial_oid(call->aggargtypes)); });
}

bool is_in_table_order(HeapTuple statistics) {
  constexpr double kLeastCorrelation = 0.9;
  AttStatsSlot slot;
  return get_attstatsslot(&slot, statistics, STATISTIC_KIND_CORRELATION, InvalidOid,
                          ATTSTATSSLOT_NUMBERS) &&
         std::abs(slot.numbers[0]) >= kLeastCorrelation;
}

// A key such as lower(email) or id::text has about as many values as the column within it.
Node* within_one_to_one_calls(Node* key) {
  if (IsA(key, CoerceViaIO) || IsA(key, RelabelType)) {
    return within_one_to_one_calls(
        as(IsA(key, CoerceViaIO) ? as<CoerceViaIO>(key)->arg : as<RelabelType>(key)->arg));
  }
  if (!is_one_to_one(key)) {
    return key;
  }
  List* varying = NIL;
  for (Node* argument :
       Each<Node>(IsA(key, OpExpr) ? as<OpExpr>(key)->args : as<FuncExpr>(key)->args)) {
    varying = IsA(argument, Const) ? varying : lappend(varying, argument);
  }
  return list_length(varying) == 1 ? within_one_to_one_calls(as(linitial(varying))) : key;
}

// An item such as 'https://example.org/users/' || id is longer than its column by this much.
double bytes_of_constants(const Node* item) {
  double bytes = 0;
  any_node(item, [&](const Node* node) {
    const auto* value = as<Const>(node);
    if (IsA(node, Const) && value->constlen == -1 && !value->constisnull) {
      bytes += VARSIZE_ANY_EXHDR(DatumGetPointer(value->constvalue));
    }
    return false;
  });
  return bytes;
}

struct Items {
  double bytes;
  double different;
};

// Items that have no statistics are taken to be long, and all different. A guess that is too small
// lets in more groups than will fit, while one that is too large costs only a spill.
Items items_of(PlannerInfo* root, const Aggref* call, double rows) {
  constexpr double kLongItem = 1024;
  Node* item = as(input_of(call));
  VariableStatData column;
  examine_variable(root, within_one_to_one_calls(item), 0, &column);
  const int16 length = std::max(get_typlen(exprType(item)), get_typlen(column.vartype));
  Items items{length > 0 ? length : kLongItem, rows};
  if (HeapTupleIsValid(column.statsTuple)) {
    bool is_default = false;
    items.bytes = as<FormData_pg_statistic>(GETSTRUCT(column.statsTuple))->stawidth;
    items.different = get_variable_numdistinct(&column, &is_default);
  }
  ReleaseVariableStats(column);
  items.bytes += bytes_of_constants(item);
  return items;
}

}  // namespace

GroupEstimate count_groups(PlannerInfo* root, double rows) {
  GroupEstimate estimate;
  const List* keys = root->parse->groupingSets == NIL
                         ? get_sortgrouplist_exprs(root->parse->groupClause, root->processed_tlist)
                         : NIL;
  List* scattered = NIL;
  for (Node* key : Each<Node>(keys)) {
    VariableStatData column;
    examine_variable(root, key, 0, &column);
    if (!HeapTupleIsValid(column.statsTuple)) {
      key = within_one_to_one_calls(key);
      examine_variable(root, key, 0, &column);
    }
    if (HeapTupleIsValid(column.statsTuple)) {
      const double groups = estimate_num_groups(root, lappend(NIL, key), rows, nullptr, nullptr);
      estimate.fewest_groups = std::max(estimate.fewest_groups, groups);
      if (!is_in_table_order(column.statsTuple)) {
        scattered = lappend(scattered, key);
      }
    }
    ReleaseVariableStats(column);
  }
  if (scattered != NIL) {
    estimate.scattered_groups = estimate_num_groups(root, scattered, rows, nullptr, nullptr);
  }
  return estimate;
}

std::optional<GroupEstimate> estimate_groups(PlannerInfo* root, double rows) {
  std::optional<GroupEstimate> estimate;
  for (const Aggref* call : Each<Aggref>(distinct_aggregates(root))) {
    if (const OwnAggregate* aggregate = description_of(call)) {
      estimate = estimate ? estimate : count_groups(root, rows);
      Footprint footprint = footprint_of(call, *aggregate);
      // The planner can't see into a stored sketch, so each is taken to hold this many items.
      constexpr double kItemsInASketch = 100;
      double items = rows;
      if (merges(call, *aggregate)) {
        estimate->merges_sketches = true;
        items *= kItemsInASketch;
      } else if (footprint.most_labels > 0) {
        const Items labeled = items_of(root, call, rows);
        footprint = footprint.with_labels_of(labeled.bytes);
        estimate->group_labels += std::min(footprint.most_labels, labeled.different);
      }
      const double all_bytes = footprint.bytes_an_item * items;
      estimate->all_bytes += all_bytes;
      estimate->group_bytes += std::min(all_bytes / estimate->fewest_groups, footprint.most_bytes);
    }
  }
  return estimate;
}

}  // namespace sketch::pg
