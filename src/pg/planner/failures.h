// An estimate that picks rows lets through some that the exact value would have kept out. A query
// may rely on that value to keep them from an expression that would fail on them.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Where a statement has expressions that fail for some rows.
class Failures {
 public:
  explicit Failures(Query* statement) { visit(as(statement), {this, nullptr, NIL, NIL}); }

  // False if they are all computed before this query of the statement has its aggregates.
  bool may_follow(const Query* query) const { return has_any_ && !list_member_ptr(fed_, query); }

 private:
  struct Place {
    Failures* failures;
    const Query* query;
    const List* grouping_keys;
    // The queries whose aggregates wait for what is computed here.
    const List* fed;

    Place as_input() const;
  };

  static void visit(Node* node, Place place);
  static bool visit_child(Node* node, void* place);
  static void visit_query(Query* query, Place place);

  bool has_any_ = false;
  // The queries that every such expression feeds.
  const List* fed_ = NIL;
};

}  // namespace sketch::pg
