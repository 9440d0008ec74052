// The node on top of a batched plan that has grouping keys or partitions.
//
// Its first child is the batched plan. With grouping keys it has the ordinary plan too, which it
// runs if the trial fails. Both give bare keys and aggregates. HAVING and the select list are left
// to this node, so that they never see a group that a failed trial left incomplete.
//
// It also hides the batched plan from other extensions, which may take the children of any Append
// under an aggregate for scans of raw rows.
//
// A plan that merges the results of shards has this node on top too. There the child computes each
// aggregate by other means, and the node gives the result under the name that the query knows.
#pragma once

#include "pg/bridge/nodes.h"

extern "C" {
#include <nodes/extensible.h>
}

namespace sketch::pg {

extern const CustomScanMethods kChoiceMethods;

// Both paths do all the work of the grouped relation, and `columns` are what that work needs.
// Without an ordinary path there is no trial.
Path* create_choice_path(const AggPath& batched, const Path* ordinary, PathTarget* columns,
                         int trial_parameter);

// The columns of `groups` have the values of `columns`, in the same order.
Path* create_renaming_path(Path* groups, PathTarget* columns, PathTarget* result, List* having);

}  // namespace sketch::pg
