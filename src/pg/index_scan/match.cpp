#include "pg/index_scan/match.h"

#include "pg/index_scan/link.h"
#include "pg/planner/aggregates.h"
#include "pg/planner/built_in.h"
#include "pg/planner/expressions.h"
#include "pg/scan/steps.h"

extern "C" {
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <nodes/makefuncs.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {
namespace {

using From = IndexMatch::Output::From;

struct KeyRewriter {
  static Node* rewrite(Node* node, void* context) {
    auto& self = *static_cast<KeyRewriter*>(context);
    if (node == nullptr) {
      return nullptr;
    }
    AttrNumber number = 0;
    for (const auto* keys : {&self.definition.times, &self.definition.keys}) {
      for (const IndexColumn& key : *keys) {
        ++number;
        if (equal(node, key.value)) {
          return as(makeVar(1, number, exprType(node), exprTypmod(node), exprCollation(node), 0));
        }
      }
    }
    // These functions tell how a value is stored in its row, which an entry doesn't keep.
    self.has_failed =
        self.has_failed || IsA(node, Var) ||
        (IsA(node, FuncExpr) && calls_built_in(node, {"pg_column_size", "pg_column_compression",
                                                      "pg_column_toast_chunk_id"}));
    return expression_tree_mutator(node, callback(rewrite), context);
  }

  template <class T>
  T* operator()(MayRaise, T* expression) {
    has_failed = has_failed || may_have_effects(expression);
    return as<T>(rewrite(as(expression), this));
  }

  const IndexDefinition& definition;
  bool has_failed = false;
};

bool is_plain_text(Oid type) { return type == TEXTOID || type == VARCHAROID; }

// A relabeling may change what an item is, as from text to char(n), and a collation may be refused.
bool is_argument(MayRaise, const IndexColumn& column, const Aggref& call, Expr* argument) {
  const Oid type = getBaseType(exprType(as(argument)));
  return equal(without_relabeling(argument), column.value) &&
         (type == column.base_type || (is_plain_text(type) && is_plain_text(column.base_type))) &&
         (!OidIsValid(call.inputcollid) || get_collation_isdeterministic(call.inputcollid));
}

Expr* where_not_null(MayRaise raise, Expr* filter, Expr* argument) {
  Expr* test = is_not_null(raise, argument);
  if (filter == nullptr) {
    return test;
  }
  // Unlike AND, this leaves the argument alone where the filter is NULL.
  CaseWhen* branch = makeNode(CaseWhen);
  branch->expr = filter;
  branch->result = test;
  CaseExpr* guarded_test = makeNode(CaseExpr);
  guarded_test->casetype = BOOLOID;
  guarded_test->args = lappend(NIL, branch);
  guarded_test->defresult = as<Expr>(makeBoolConst(false, false));
  return as<Expr>(guarded_test);
}

class Matcher {
 public:
  Matcher(Arena* arena, const IndexDefinition& definition, PlanState* node)
      : arena_(arena), node_(node), in_keys_{definition} {}

  const IndexMatch* match(const ScanPlan& plan) {
    auto& match = *create<IndexMatch>(arena_, arena_, definition());
    bool fits = server([&](MayRaise raise) {
      for (Expr* condition : Each<Expr>(plan.conditions)) {
        if (!is_implied(raise, condition)) {
          match.conditions = lappend(match.conditions, in_keys_(raise, condition));
        }
      }
      match.keys = in_keys_(raise, plan.keys);
      match.carried = in_keys_(raise, plan.carried);
      return predicate_implied_by(definition().predicate, plan.conditions, false);
    });
    for (const Aggref* call : Each<Aggref>(plan.aggregates)) {
      fits = fits && !in_keys_.has_failed && find(*call, match.outputs.emplace_back());
    }
    return fits && !in_keys_.has_failed ? &match : nullptr;
  }

 private:
  const IndexDefinition& definition() const { return in_keys_.definition; }

  bool is_implied(MayRaise, Expr* condition) const {
    return definition().predicate != NIL && !contain_mutable_functions(as(condition)) &&
           predicate_implied_by(lappend(NIL, condition), definition().predicate, false);
  }

  bool find(const Aggref& call, IndexMatch::Output& output) {
    output = server([&](MayRaise raise) {
      return IndexMatch::Output{
          From::kRows, 0, in_keys_(raise, call.aggfilter), {&call, description_of(&call), {}}};
    });
    if (call.args == NIL) {
      return call.aggfnoid == F_COUNT_;
    }
    Expr* argument = input_of(&call);
    return find_measure(argument, output) ||
           server([&](MayRaise raise) { return find_key(raise, argument, output); });
  }

  bool find_measure(Expr* argument, IndexMatch::Output& output) const {
    const Aggref& call = *output.request.call;
    const bool is_count = call.aggfnoid == F_COUNT_ANY;
    for (output.column = 0; output.column < definition().measures.size(); ++output.column) {
      const IndexColumn& column = definition().measures[output.column];
      const bool is_found = server([&](MayRaise raise) {
        return is_argument(raise, column, call, argument) ||
               (is_count && equal(without_relabeling(argument), column.declared));
      });
      if (is_found && (is_count || is_served(*column.measure, output.request))) {
        output.from = is_count ? From::kValues : From::kTally;
        return true;
      }
    }
    return false;
  }

  bool is_served(const Measure& measure, Request& request) const {
    auto& parameters = *create<Vector<NullableDatum>>(arena_, arena_);
    bool are_known = true;
    for (Expr* parameter : Each<Expr>(server([&] { return arguments_of(request.call, 1); }))) {
      if (!Steps::is_constant(parameter)) {
        return false;
      }
      are_known = are_known && (IsA(parameter, Const) || node_ != nullptr);
      if (are_known) {
        parameters.push_back(server([&](MayRaise raise) { return value_of(raise, parameter); }));
      }
    }
    request.parameters = parameters;
    try {
      return are_known ? measure.serves(request) : measure.may_serve(request);
    } catch (const Error&) {
      // A bad parameter is refused by the aggregate itself, if a row reaches it.
      return false;
    }
  }

  NullableDatum value_of(MayRaise, Expr* constant) const {
    if (IsA(constant, Const)) {
      return {as<Const>(constant)->constvalue, as<Const>(constant)->constisnull};
    }
    NullableDatum value{};
    value.value = ExecEvalExpr(ExecInitExpr(constant, node_), node_->ps_ExprContext, &value.isnull);
    return value;
  }

  // An entry also tells how many of its rows have a key, and its earliest and latest times.
  bool find_key(MayRaise raise, Expr* argument, IndexMatch::Output& output) {
    const Aggref* call = output.request.call;
    argument = in_keys_(raise, argument);
    if (call->aggfnoid == F_COUNT_ANY) {
      output.filter = where_not_null(raise, output.filter, argument);
      return true;
    }
    const auto* key = as<Var>(without_relabeling(argument));
    if (!IsA(key, Var) || !uses_time(key, definition().times.size())) {
      return false;
    }
    output.column = key->varattno - 1;
    output.from = calls_built_in(as(call), {"min"}) ? From::kEarliest : From::kLatest;
    return calls_built_in(as(call), {"min", "max"}) &&
           call->aggtype == definition().times[output.column].base_type;
  }

  Arena* arena_;
  PlanState* node_;
  KeyRewriter in_keys_;
};

}  // namespace

const IndexMatch* IndexMatch::of(Arena* arena, const IndexDefinition& definition,
                                 const ScanPlan& plan, PlanState* node) {
  const CallArena lasting(arena);
  return Matcher(arena, definition, node).match(plan);
}

List* IndexMatch::deciding_expressions(MayRaise) const {
  List* all = list_concat_copy(conditions, keys);
  for (const Output& output : outputs) {
    all = output.filter != nullptr ? lappend(all, output.filter) : all;
  }
  return all;
}

}  // namespace sketch::pg
