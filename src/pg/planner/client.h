// Tells a query whose rows go straight to the client from one that a function runs or a command
// stores.
#pragma once

#include "pg/bridge/nodes.h"

namespace sketch::pg {

// Joins the hooks for utility commands, some of which plan a query of their own.
void watch_utility_commands();

// The text is the one that the planner was given with the query.
bool is_for_the_client(const Query* query, const char* text);

}  // namespace sketch::pg
