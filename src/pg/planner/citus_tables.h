// What Citus's catalog says of a query's tables. Without Citus, every table is on this server.
#pragma once

#include "pg/planner/scope.h"

namespace sketch::pg {

bool database_has_citus();

bool is_split_into_shards(Oid table);

bool reads_many_shards(const Scope* scope);

// True if the rows of each of the query's groups are in one shard, so that Citus has a worker
// aggregate them whole. A mistake here costs time, but changes no exact answer.
bool groups_lie_within_shards(const Scope* scope);

// True for the column whose value decides a row's shard.
bool is_distribution_column(const Node* expression, const Scope* scope);

}  // namespace sketch::pg
