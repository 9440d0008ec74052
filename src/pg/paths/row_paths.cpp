#include "pg/paths/row_paths.h"

#include <string_view>

extern "C" {
#include <nodes/extensible.h>
#include <optimizer/pathnode.h>
}

namespace sketch::pg {
namespace {

// TimescaleDB's Append, which leaves out more chunks as the query starts. Their own conditions
// would give no rows, so a plain Append of them all gives the same.
bool is_append_of_chunks(const Path* path) {
  if (!IsA(path, CustomPath) ||
      std::string_view(as<CustomPath>(path)->methods->CustomName) != "ChunkAppend") {
    return false;
  }
  return all_in<Path>(as<CustomPath>(path)->custom_paths,
                      [](Path* chunk) { return reads_own_pages(*without_projection(chunk)); });
}

Path* serial_append(PlannerInfo* root, RelOptInfo* parent, const List* scans) {
  List* children = NIL;
  for (Path* child : Each<Path>(scans)) {
    children = lappend(children, plain_serial_path(root, child));
    if (llast(children) == nullptr) {
      return nullptr;
    }
  }
  return as<Path>(create_append_path(root, parent, children, NIL, NIL, nullptr, 0, false, -1));
}

}  // namespace

Path* without_projection(Path* path) {
  return IsA(path, ProjectionPath) ? as<ProjectionPath>(path)->subpath : path;
}

bool reads_own_pages(const Path& scan) {
  return scan.pathtype == T_SeqScan || scan.pathtype == T_IndexScan ||
         scan.pathtype == T_IndexOnlyScan || scan.pathtype == T_BitmapHeapScan;
}

// The planner forgets a serial scan once a parallel one is cheaper, but an index needs no workers.
Path* plain_serial_path(PlannerInfo* root, Path* path) {
  Path* scan = without_projection(path);
  if (IsA(scan, GatherPath)) {
    return plain_serial_path(root, as<GatherPath>(scan)->subpath);
  }
  if (is_append_of_chunks(scan)) {
    return serial_append(root, scan->parent, as<CustomPath>(scan)->custom_paths);
  }
  if (scan->parallel_workers == 0) {
    return path;
  }
  if (IsA(scan, AppendPath)) {
    return serial_append(root, scan->parent, as<AppendPath>(scan)->subpaths);
  }
  return reads_own_pages(*scan) ? create_seqscan_path(root, scan->parent, nullptr, 0) : nullptr;
}

}  // namespace sketch::pg
