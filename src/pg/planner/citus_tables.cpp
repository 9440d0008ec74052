#include "pg/planner/citus_tables.h"

#include <algorithm>

#include "pg/planner/built_in.h"

extern "C" {
#include <access/genam.h>
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_namespace.h>
#include <miscadmin.h>
#include <rewrite/rewriteManip.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// Where some rows are. Several tables together have the greatest of their values.
enum class Spread { kNoTable, kOneShard, kCoordinator, kManyShards };

struct CitusTable {
  Spread spread = Spread::kCoordinator;
  AttrNumber distribution_column = InvalidAttrNumber;
};

Oid catalog_named(const char* name) { return get_relname_relid(name, PG_CATALOG_NAMESPACE); }

// Calls visit(row, catalog) for the first few rows that one of Citus's catalogs has for a table.
template <class Visit>
void read_catalog(const char* name, Oid table, int most_rows, Visit visit) {
  Relation catalog = table_open(catalog_named(name), AccessShareLock);
  const Oid index = catalog_named(psprintf("%s_logical_relid_index", name));
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
  SysScanDesc scan = systable_beginscan(catalog, index, OidIsValid(index), nullptr, 1, &key);
  for (HeapTuple row; most_rows-- > 0 && HeapTupleIsValid(row = systable_getnext(scan));) {
    visit(row, catalog);
  }
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
}

CitusTable described_by(HeapTuple row, Relation catalog) {
  const auto field = [&](const char* name) {
    NullableDatum value;
    value.value = heap_getattr(row, get_attnum(RelationGetRelid(catalog), name),
                               RelationGetDescr(catalog), &value.isnull);
    return value;
  };
  if (const NullableDatum key = field("partkey"); !key.isnull) {
    return {Spread::kManyShards, as<Var>(stringToNode(TextDatumGetCString(key.value)))->varattno};
  }
  // The coordinator's own tables are in no group of co-located ones, unlike reference tables.
  return {DatumGetInt32(field("colocationid").value) == 0 ? Spread::kCoordinator
                                                          : Spread::kOneShard};
}

CitusTable citus_table(Oid table) {
  CitusTable found;
  if (database_has_citus()) {
    read_catalog("pg_dist_partition", table, 1,
                 [&](HeapTuple row, Relation catalog) { found = described_by(row, catalog); });
  }
  if (found.spread == Spread::kManyShards) {
    int shards = 0;
    read_catalog("pg_dist_shard", table, 2,
                 [&](HeapTuple /*row*/, Relation /*catalog*/) { ++shards; });
    found.spread = shards == 1 ? Spread::kOneShard : Spread::kManyShards;
  }
  return found;
}

// True if the query's own conditions allow only one value of a distribution column.
bool picks_one_shard(const Scope* scope) {
  const auto picks = [&](Node* column, Node* value) {
    return !contain_var_clause(value) && !checkExprHasSubLink(value) &&
           !contain_mutable_functions(value) && is_distribution_column(column, scope);
  };
  return any_in<OpExpr>(equalities_in(as(scope->query->jointree)), [&](const OpExpr* equality) {
    Node* left = get_leftop(equality);
    Node* right = get_rightop(equality);
    return picks(left, right) || picks(right, left);
  });
}

// A WITH query may be read many times, and by itself, so each is looked into once.
Spread spread_of(const Scope* scope, List*& seen) {
  check_stack_depth();
  const Query* query = scope->query;
  if (list_member_ptr(seen, query)) {
    return Spread::kNoTable;
  }
  seen = lappend(seen, scope->query);
  if (picks_one_shard(scope)) {
    return Spread::kOneShard;
  }
  Spread widest = Spread::kNoTable;
  for (const RangeTblEntry* table : Each<RangeTblEntry>(query->rtable)) {
    if (const Scope* inner = scope->query_of(table)) {
      widest = std::max(widest, spread_of(inner, seen));
    } else if (table->rtekind == RTE_RELATION) {
      widest = std::max(widest, citus_table(table->relid).spread);
    }
  }
  return widest;
}

}  // namespace

bool database_has_citus() { return OidIsValid(catalog_named("pg_dist_partition")); }

bool is_split_into_shards(Oid table) { return citus_table(table).spread == Spread::kManyShards; }

bool reads_many_shards(const Scope* scope) {
  List* seen = NIL;
  return database_has_citus() && spread_of(scope, seen) == Spread::kManyShards;
}

bool groups_lie_within_shards(const Scope* scope) {
  if (!database_has_citus()) {
    return false;
  }
  const Query* query = scope->query;
  for (const Node* key :
       Each<Node>(get_sortgrouplist_exprs(query->groupClause, query->targetList))) {
    if (query->groupingSets == NIL && is_distribution_column(key, scope)) {
      return true;
    }
  }
  List* seen = NIL;
  return spread_of(scope, seen) == Spread::kOneShard;
}

bool is_distribution_column(const Node* expression, const Scope* scope) {
  const Placed* found = table_column_behind(as(without_relabeling(as<Expr>(expression))), scope);
  const auto* column = found != nullptr ? as<Var>(found->node) : nullptr;
  return column != nullptr &&
         citus_table(found->scope->table_of(column)->relid).distribution_column == column->varattno;
}

}  // namespace sketch::pg
