#include "pg/paths/columns.h"

extern "C" {
#include <optimizer/appendinfo.h>
#include <optimizer/cost.h>
#include <optimizer/pathnode.h>
#include <optimizer/tlist.h>
}

namespace sketch::pg {
namespace {

// A part of an expression that equals a grouping key is taken from that key, and needs no column.
void add_needed_parts(Node* node, const List* keys, List*& needed) {
  if (node == nullptr || list_member(keys, node)) {
    return;
  }
  if (IsA(node, Var) || IsA(node, Aggref) || IsA(node, GroupingFunc) || IsA(node, PlaceHolderVar)) {
    needed = lappend(needed, node);
    return;
  }
  for (Node* child : Each<Node>(children_of(node))) {
    add_needed_parts(child, keys, needed);
  }
}

}  // namespace

PathTarget* with_columns_for(PlannerInfo* root, PathTarget* keys, const List* expressions) {
  List* needed = NIL;
  add_needed_parts(as(expressions), keys->exprs, needed);
  PathTarget* columns = copy_pathtarget(keys);
  for (const bool takes_aggregates : {false, true}) {
    for (Expr* each : Each<Expr>(needed)) {
      if (IsA(each, Aggref) == takes_aggregates) {
        add_new_column_to_pathtarget(columns, each);
      }
    }
  }
  return set_pathtarget_cost_width(root, columns);
}

PathTarget* target_in(PlannerInfo* root, const RelOptInfo* table, const RelOptInfo* part,
                      PathTarget* target) {
  if (part->relid == table->relid) {
    return target;
  }
  AppendRelInfo* link = root->append_rel_array[part->relid];
  PathTarget* translated = copy_pathtarget(
      target_in(root, table, find_base_rel(root, static_cast<int>(link->parent_relid)), target));
  translated->exprs = as<List>(adjust_appendrel_attrs(root, as(translated->exprs), 1, &link));
  return translated;
}

}  // namespace sketch::pg
