#include "pg/planner/group_memory.h"

#include <algorithm>

extern "C" {
#include <miscadmin.h>
}

namespace sketch::pg {
namespace {

// The estimates are of the worst case, so they may exceed the memory limit by this factor.
constexpr double kAllowedOverrun = 3;

void reserve_in(Path* path, uint64 bytes) {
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
    case T_CustomPath:
      return reserve_in_each(as<CustomPath>(path)->custom_paths);
    default:
      return;
  }
}

}  // namespace

void reserve_group_memory(const RelOptInfo* grouped, const GroupEstimate& estimate) {
  if (estimate.all_bytes > kAllowedOverrun * static_cast<double>(get_hash_memory_limit())) {
    for (Path* path : Each<Path>(grouped->pathlist)) {
      reserve_in(path, static_cast<uint64>(estimate.group_bytes / kAllowedOverrun));
    }
  }
}

}  // namespace sketch::pg
