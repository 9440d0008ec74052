#include "pg/planner/group_memory.h"

#include <algorithm>
#include <array>

#include "pg/planner/aggregates.h"

extern "C" {
#include <miscadmin.h>
#include <utils/selfuncs.h>
}

namespace sketch::pg {
namespace {

// The estimates are of the worst case, so they may exceed the memory limit by this factor.
constexpr double kAllowedOverrun = 3;

// Parameters that are not constants are unknown until the rows come.
Footprint footprint_of(PlannerInfo* root, const Aggref* call, const Transition& transition) {
  std::array<NullableDatum, kMostParameters> values{};
  size_t count = 0;
  for (const TargetEntry* argument : Each<TargetEntry>(
           list_copy_tail(call->args, static_cast<int>(transition.first_parameter())))) {
    const auto* value = as<Const>(estimate_expression_value(root, as(argument->expr)));
    if (!IsA(value, Const) || count == values.size()) {
      constexpr double kMostBytesAnItem = 256;
      return {kMostBytesAnItem, kMaxSketchBytes};
    }
    values[count++] = {value->constvalue, value->constisnull};
  }
  return transition.footprint(ParameterList(std::span(values).first(count)));
}

// The planner's own figure can be far too high: it takes the day of a timestamp to have as many
// values as the timestamp. This one counts only on a key that has statistics of its own.
double fewest_groups(PlannerInfo* root, double rows) {
  double groups = 1;
  if (root->parse->groupingSets != NIL) {
    return groups;
  }
  for (Node* key :
       Each<Node>(get_sortgrouplist_exprs(root->parse->groupClause, root->processed_tlist))) {
    VariableStatData statistics;
    examine_variable(root, key, 0, &statistics);
    if (HeapTupleIsValid(statistics.statsTuple)) {
      groups =
          std::max(groups, estimate_num_groups(root, lappend(NIL, key), rows, nullptr, nullptr));
    }
    ReleaseVariableStats(statistics);
  }
  return groups;
}

void reserve_in(Path* path, uint64 bytes) {
  if (!IS_UPPER_REL(path->parent)) {
    return;
  }
  const auto reserve_in_each = [&](const List* paths) {
    for (Path* each : Each<Path>(paths)) {
      reserve_in(each, bytes);
    }
  };
  switch (nodeTag(path)) {
    case T_AggPath:
      as<AggPath>(path)->transitionSpace = std::max(as<AggPath>(path)->transitionSpace, bytes);
      return reserve_in(as<AggPath>(path)->subpath, bytes);
    case T_GroupingSetsPath:
      as<GroupingSetsPath>(path)->transitionSpace =
          std::max(as<GroupingSetsPath>(path)->transitionSpace, bytes);
      return;
    case T_AppendPath:
      return reserve_in_each(as<AppendPath>(path)->subpaths);
    case T_MergeAppendPath:
      return reserve_in_each(as<MergeAppendPath>(path)->subpaths);
    case T_GatherPath:
      return reserve_in(as<GatherPath>(path)->subpath, bytes);
    case T_GatherMergePath:
      return reserve_in(as<GatherMergePath>(path)->subpath, bytes);
    case T_SortPath:
    case T_IncrementalSortPath:
      return reserve_in(as<SortPath>(path)->subpath, bytes);
    case T_ProjectionPath:
      return reserve_in(as<ProjectionPath>(path)->subpath, bytes);
    default:
      return;
  }
}

}  // namespace

void reserve_group_memory(PlannerInfo* root, const RelOptInfo* grouped, double rows) {
  if (root->parse->groupClause == NIL) {
    return;
  }
  double groups = 0;
  double all_groups = 0;
  double one_group = 0;
  for (const Aggref* call : Each<Aggref>(distinct_aggregates(root))) {
    if (const Transition* transition = transition_of(call)) {
      const Footprint footprint = footprint_of(root, call, *transition);
      groups = groups > 0 ? groups : fewest_groups(root, rows);
      all_groups += footprint.bytes_an_item * rows;
      one_group += std::min(footprint.bytes_an_item * rows / groups, footprint.most_bytes);
    }
  }
  if (all_groups > kAllowedOverrun * static_cast<double>(get_hash_memory_limit())) {
    for (Path* path : Each<Path>(grouped->pathlist)) {
      reserve_in(path, static_cast<uint64>(one_group / kAllowedOverrun));
    }
  }
}

}  // namespace sketch::pg
