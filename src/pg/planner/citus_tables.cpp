#include "pg/planner/citus_tables.h"

#include <algorithm>

#include "pg/planner/built_in.h"

extern "C" {
#include <access/genam.h>
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_namespace.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// Where some rows are. A reference table has a copy on every server, so it is here.
enum class Spread { kHere, kOneShard, kManyShards };

struct CitusTable {
  Spread spread = Spread::kHere;
  AttrNumber distribution_column = InvalidAttrNumber;
};

Oid catalog_named(const char* name) { return get_relname_relid(name, PG_CATALOG_NAMESPACE); }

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
  // The coordinator's own tables are in no group of co-located ones.
  const bool is_reference = DatumGetChar(field("repmodel").value) == 't';
  const bool is_local = DatumGetInt32(field("colocationid").value) == 0;
  return {is_reference || is_local ? Spread::kHere : Spread::kOneShard};
}

CitusTable citus_table(Oid table) {
  if (!database_has_citus()) {
    return {};
  }
  Relation catalog = table_open(catalog_named("pg_dist_partition"), AccessShareLock);
  const Oid index = catalog_named("pg_dist_partition_logical_relid_index");
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
  SysScanDesc scan = systable_beginscan(catalog, index, OidIsValid(index), nullptr, 1, &key);
  HeapTuple row = systable_getnext(scan);
  const CitusTable found = HeapTupleIsValid(row) ? described_by(row, catalog) : CitusTable();
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
  return found;
}

// True if the condition holds for only one value of a distribution column.
bool picks_one_shard(const Node* condition, const Scope* scope) {
  if (is_andclause(condition)) {
    bool does = false;
    for (const Node* each : Each<Node>(as<BoolExpr>(condition)->args)) {
      does = does || picks_one_shard(each, scope);
    }
    return does;
  }
  if (!is_opclause(condition) || !calls_built_in(condition, {"="})) {
    return false;
  }
  const auto picks = [&](Node* column, Node* value) {
    value = strip_implicit_coercions(value);
    return (IsA(value, Const) || IsA(value, Param)) && is_distribution_column(column, scope);
  };
  Node* left = get_leftop(condition);
  Node* right = get_rightop(condition);
  return picks(left, right) || picks(right, left);
}

// A WITH query may be read many times, and by itself, so each is looked into once.
Spread spread_of(const Scope* scope, List*& seen) {
  check_stack_depth();
  const Query* query = scope->query;
  if (list_member_ptr(seen, query)) {
    return Spread::kHere;
  }
  seen = lappend(seen, scope->query);
  if (picks_one_shard(query->jointree->quals, scope)) {
    return Spread::kOneShard;
  }
  Spread widest = Spread::kHere;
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
