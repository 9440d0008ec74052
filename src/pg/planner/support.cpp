// The support functions through which the planner asks about our calls.

#include "pg/bridge/entry.h"
#include "pg/planner/nodes.h"

extern "C" {
#include <nodes/supportnodes.h>
#include <parser/parsetree.h>
}

namespace sketch::pg {
namespace {

// Looks within a subquery for anything that it takes from an enclosing query, and that may change.
struct OuterReferences {
  static bool are_in(Node* node, void* context) {
    auto& self = *static_cast<OuterReferences*>(context);
    if (node == nullptr) {
      return false;
    }
    if (IsA(node, Query)) {
      ++self.depth;
      const bool found =
          query_tree_walker(as<Query>(node), callback(are_in), &self, QTW_EXAMINE_RTES_BEFORE);
      --self.depth;
      return found;
    }
    if (IsA(node, RangeTblEntry)) {
      const auto* table = as<RangeTblEntry>(node);
      return table->rtekind == RTE_CTE &&
             table->ctelevelsup >= self.depth + (self.may_read_with_list ? 1 : 0);
    }
    if (IsA(node, Var)) {
      return as<Var>(node)->varlevelsup >= self.depth;
    }
    const bool is_outer = (IsA(node, Aggref) && as<Aggref>(node)->agglevelsup >= self.depth) ||
                          (IsA(node, Param) && as<Param>(node)->paramkind == PARAM_EXEC) ||
                          IsA(node, PlaceHolderVar) || IsA(node, GroupingFunc);
    return is_outer || expression_tree_walker(node, callback(are_in), context);
  }

  bool may_read_with_list;
  Index depth = 0;
};

bool refers_outside(const PlannerInfo* root, Query* subquery) {
  // Any WITH list but the outermost may be worked out again for each outer row.
  OuterReferences search{root->parent_root == nullptr && !root->parse->hasRecursive};
  return OuterReferences::are_in(as(subquery), &search);
}

// The subquery in FROM or WITH that a column comes from, if it is at this level.
Query* source_of(const PlannerInfo* root, const Var* column) {
  if (column->varlevelsup != 0 || IS_SPECIAL_VARNO(column->varno)) {
    return nullptr;
  }
  const RangeTblEntry* source = rt_fetch(column->varno, root->parse->rtable);
  if (source->rtekind == RTE_CTE && source->ctelevelsup == 0) {
    for (const CommonTableExpr* each : Each<CommonTableExpr>(root->parse->cteList)) {
      if (strcmp(each->ctename, source->ctename) == 0) {
        return as<Query>(each->ctequery);
      }
    }
  }
  return source->rtekind == RTE_SUBQUERY && !source->lateral ? source->subquery : nullptr;
}

bool gives_one_row(Query* query) {
  return query->hasAggs && query->groupClause == NIL && query->groupingSets == NIL &&
         !query->hasTargetSRFs && !contain_volatile_functions(as(query));
}

// True for a scalar subquery or the one row of an aggregate, if it depends on no other row.
bool is_fixed(const PlannerInfo* root, const Node* argument) {
  if (IsA(argument, SubLink) && as<SubLink>(argument)->subLinkType == EXPR_SUBLINK) {
    return !refers_outside(root, as<Query>(as<SubLink>(argument)->subselect));
  }
  Query* source = IsA(argument, Var) ? source_of(root, as<Var>(argument)) : nullptr;
  return source != nullptr && gives_one_row(source) && !refers_outside(root, source);
}

// A sketch that is computed in the query has no TOAST pointer to know it by. Marking the call saves
// comparing all of its bytes for each row.
Node* probe_support(Node* request) {
  if (!IsA(request, SupportRequestSimplify)) {
    return nullptr;
  }
  const auto* simplify = as<SupportRequestSimplify>(request);
  return server([&]() -> Node* {
    if (simplify->root == nullptr || simplify->root->parse == nullptr ||
        !is_fixed(simplify->root, as(linitial(simplify->fcall->args)))) {
      return nullptr;
    }
    FuncExpr* marked = makeNode(FuncExpr);
    *marked = *simplify->fcall;
    marked->funcformat = kFixedFirstArgument;
    return as(marked);
  });
}

// T_items(sketch, n) gives at most n rows.
Node* list_support(Node* request) {
  auto* rows = as<SupportRequestRows>(request);
  if (!IsA(request, SupportRequestRows) || !is_funcclause(rows->node)) {
    return nullptr;
  }
  const auto* n = as<Const>(llast(as<FuncExpr>(rows->node)->args));
  if (!IsA(n, Const) || n->constisnull) {
    return nullptr;
  }
  rows->rows = std::max(DatumGetInt32(n->constvalue), 1);
  return request;
}

// It has no answer of its own. Being asked for the cost of an aggregate loads this library, whose
// hooks then see the rest of that same query's planning.
Node* aggregate_support(Node* /*request*/) { return nullptr; }

// The planner expects a null pointer where there is no answer, and not an SQL NULL.
template <Node* (*kAnswer)(Node*)>
Datum support(Call /*call*/, Node* request) {
  return PointerGetDatum(kAnswer(request));
}

}  // namespace

SKETCH_FUNCTION(probe_support, support<probe_support>)
SKETCH_FUNCTION(list_support, support<list_support>)
SKETCH_FUNCTION(aggregate_support, support<aggregate_support>)

}  // namespace sketch::pg
