#include "pg/paths/server_grouping.h"

namespace sketch::pg {

List* group_clause_of(const PlannerInfo* root) {
#if PG_VERSION_NUM >= 160000
  return root->processed_groupClause;
#else
  return root->parse->groupClause;
#endif
}

// A query whose keys were all left out still gives no row for no input.
AggStrategy unsorted_strategy(const PlannerInfo* root) {
  if (group_clause_of(root) != NIL) {
    return AGG_HASHED;
  }
  return root->parse->groupClause == NIL ? AGG_PLAIN : AGG_SORTED;
}

bool has_custom_or_foreign_path(const RelOptInfo& grouped) {
  return any_in<Path>(grouped.pathlist, [](const Path* path) {
    return IsA(path, CustomPath) || IsA(path, ForeignPath);
  });
}

}  // namespace sketch::pg
