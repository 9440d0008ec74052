// A query is the client's own if its text is the very string that the client sent. SQL within a
// function always has a string of its own, wherever that function is called from.

#include "pg/planner/client.h"

#include <string_view>

#include "pg/planner/settings.h"

extern "C" {
#include <commands/explain.h>
#include <commands/prepare.h>
#include <tcop/pquery.h>
#include <tcop/tcopprot.h>
#include <tcop/utility.h>
#include <utils/guc.h>
}

namespace sketch::pg {
namespace {

ProcessUtility_hook_type earlier_utility_hook = nullptr;

// The text of the query that the running utility command shows to the client, if it shows one.
const char* shown_text = nullptr;

ExplainOneQuery_hook_type earlier_explain_hook = nullptr;
// The query that the running EXPLAIN shows to the client, until it is planned.
const Query* explained_query = nullptr;

// The command that an EXPLAIN or a CREATE TABLE AS wraps. It is null if that is a plain query.
const Node* inner_command(const Node* query) {
  return IsA(query, Query) ? as<Query>(query)->utilityStmt : query;
}

const Node* without_explain(const Node* command) {
  return IsA(command, ExplainStmt) ? inner_command(as<ExplainStmt>(command)->query) : command;
}

// The prepared statement that a command runs, if it runs one.
CachedPlanSource* prepared_statement_of(const Node* command) {
  if (command != nullptr && IsA(command, CreateTableAsStmt)) {
    command = inner_command(as<CreateTableAsStmt>(command)->query);
  }
  const bool executes = command != nullptr && IsA(command, ExecuteStmt);
  const PreparedStatement* prepared =
      executes ? FetchPreparedStatement(as<ExecuteStmt>(command)->name, false) : nullptr;
  return prepared != nullptr ? prepared->plansource : nullptr;
}

// postgres_fdw reads every row through a cursor named c1, c2 and so on, and its own server may
// store them. Unlike its application_name, no option changes that.
bool is_for_another_server(const DeclareCursorStmt& cursor) {
  const std::string_view name = cursor.portalname;
  return name.size() > 1 && name.front() == 'c' &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

// Citus names its connections to the workers in this way, and knows them by that itself.
bool is_connection_of_citus() {
  const std::string_view name = application_name != nullptr ? application_name : "";
  return name.starts_with("citus_") && name.find(" gpid=") != std::string_view::npos;
}

const char* text_shown_by(const Node* command, const char* text) {
  if (command == nullptr) {
    return text;
  }
  if (IsA(command, DeclareCursorStmt)) {
    return is_for_another_server(*as<DeclareCursorStmt>(command)) ? nullptr : text;
  }
  const CachedPlanSource* prepared =
      IsA(command, ExecuteStmt) ? prepared_statement_of(command) : nullptr;
  return prepared != nullptr ? prepared->query_string : nullptr;
}

// A prepared statement may be both shown and stored, and neither use may get the other's plan.
void forget_plan_of(const Node* command) {
  const CachedPlanSource* prepared = prepared_statement_of(command);
  if (settings::approximate_anything() && shown_text == nullptr && prepared != nullptr &&
      prepared->gplan != nullptr) {
    prepared->gplan->is_valid = false;
  }
}

void run_utility(PlannedStmt* statement, const char* text, bool is_read_only,
                 ProcessUtilityContext context, ParamListInfo parameters,
                 QueryEnvironment* environment, DestReceiver* destination,
                 QueryCompletion* completion) {
  const Node* command = without_explain(statement->utilityStmt);
  const char* outer_text = shown_text;
  shown_text = context == PROCESS_UTILITY_TOPLEVEL ? text_shown_by(command, text) : nullptr;
  // A command such as COMMIT may free its own tree, so it is not looked at afterwards.
  const bool may_be_stored = shown_text == nullptr && prepared_statement_of(command) != nullptr;
  PG_TRY();
  {
    forget_plan_of(command);
    (earlier_utility_hook != nullptr ? earlier_utility_hook : standard_ProcessUtility)(
        statement, text, is_read_only, context, parameters, environment, destination, completion);
    if (may_be_stored) {
      forget_plan_of(command);
    }
  }
  PG_FINALLY();
  {
    shown_text = outer_text;
    explained_query = nullptr;
  }
  PG_END_TRY();
}

// Citus's hook for EXPLAIN plans a query without its text, so the query is known by its address.
void explain(Query* query, int options, IntoClause* into, ExplainState* state, const char* text,
             ParamListInfo parameters, QueryEnvironment* environment) {
  explained_query = text != nullptr && text == shown_text ? query : nullptr;
  earlier_explain_hook(query, options, into, state, text, parameters, environment);
}

}  // namespace

void watch_utility_commands() {
  earlier_utility_hook = std::exchange(ProcessUtility_hook, run_utility);
  if (ExplainOneQuery_hook != nullptr) {
    earlier_explain_hook = std::exchange(ExplainOneQuery_hook, explain);
  }
}

// A plain query is planned before its portal runs, and the query of a utility command while it
// does.
bool is_for_the_client(const Query* query, const char* text) {
  const char* clients_text = ActivePortal == nullptr ? debug_query_string : shown_text;
  const bool is_explained = std::exchange(explained_query, nullptr) == query;
  return (is_explained || (text != nullptr && text == clients_text)) && !is_connection_of_citus();
}

}  // namespace sketch::pg
