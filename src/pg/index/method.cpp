#include "pg/index/method.h"

#include "pg/index/definition.h"
#include "pg/index/notices.h"
#include "pg/index/outdating.h"
#include "pg/index/upkeep.h"

extern "C" {
#include <access/amapi.h>
#include <access/table.h>
#include <access/tableam.h>
#include <access/xact.h>
#include <catalog/objectaccess.h>
#include <catalog/pg_opclass.h>
#include <commands/vacuum.h>
#include <nodes/execnodes.h>
#include <optimizer/cost.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

void check_columns(Relation index) {
  guarded([&] { const IndexDefinition checked(call_arena(), index, 1); });
}

// As for any index, a row on which an expression fails is refused now, since ANALYZE would fail on
// it later. It gives the table's rows, or -1 to leave the statistics as they are.
double check_expressions(Relation table, Relation index, IndexInfo* info) {
  if (info->ii_Expressions == NIL && info->ii_Predicate == NIL) {
    return -1;
  }
  constexpr IndexBuildCallback kIgnore = [](Relation, ItemPointer, Datum*, bool*, bool, void*) {};
  return table_index_build_scan(table, index, info, true, true, kIgnore, nullptr, nullptr);
}

IndexBuildResult* build_index(Relation table, Relation index, IndexInfo* info) {
  if (table->rd_tableam != GetHeapamTableAmRoutine()) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("a sketch index needs a table of the access method \"heap\""),
            errdetail("It relies on the visibility map."));
  }
  check_columns(index);
  auto* result = static_cast<IndexBuildResult*>(palloc0(sizeof(IndexBuildResult)));
  result->heap_tuples = check_expressions(table, index, info);
  result->index_tuples = guarded([&] {
    server([&](MayRaise raise) { Directory::create(raise, index); });
    update_summaries(table, index);
    const Coverage coverage = Coverage::of(table, index);
    server([&](MayRaise raise) { advise_on_new_index(raise, table, index, coverage); });
    return coverage.finest.entries;
  });
  return result;
}

void build_empty_index(Relation index) {
  raising([&](MayRaise raise) {
    write_initial_page(raise, index, object_bytes(IndexOptions::declared_for(raise, index)));
  });
}

bool insert_row(Relation index, Datum* /*values*/, bool* /*nulls*/, ItemPointer row, Relation table,
                IndexUniqueCheck /*check*/, bool /*is_unchanged*/, IndexInfo* info) {
  // A concurrent build ends by offering every row of the table. Its call of before_rows_go() has
  // already dropped the summaries of those that are new.
  if (!info->ii_Concurrent) {
    raising([&](MayRaise raise) { drop_summary_for_new_row(raise, table, index, row); });
  }
  return false;
}

IndexBulkDeleteResult* before_rows_go(IndexVacuumInfo* info, IndexBulkDeleteResult* result,
                                      IndexBulkDeleteCallback /*is_dead*/, void* /*argument*/) {
  Relation table = table_open(info->index->rd_index->indrelid, NoLock);
  guarded([&] { drop_changed_summaries(table, info->index); });
  table_close(table, NoLock);
  return result;
}

IndexBulkDeleteResult* after_vacuum(IndexVacuumInfo* info, IndexBulkDeleteResult* result) {
  if (info->analyze_only) {
    return result;
  }
  result = static_cast<IndexBulkDeleteResult*>(palloc0(sizeof(IndexBulkDeleteResult)));
  Relation table = table_open(info->index->rd_index->indrelid, NoLock);
  result->num_index_tuples = guarded([&] {
    if (IsInParallelMode()) {
      server([&](MayRaise raise) { update_summaries_at_commit(raise, info->index); });
    } else {
      update_summaries(table, info->index);
    }
    return Coverage::of(table, info->index).finest.entries;
  });
  result->num_pages = RelationGetNumberOfBlocks(info->index);
  table_close(table, NoLock);
  return result;
}

// The index finds no rows, so the planner makes no ordinary path of it.
void estimate_cost(PlannerInfo* /*root*/, IndexPath* /*path*/, double /*loops*/, Cost* startup,
                   Cost* total, Selectivity* selectivity, double* correlation, double* pages) {
  *startup = *total = disable_cost;
  *selectivity = 1;
  *correlation = *pages = 0;
}

bool is_valid_class(Oid class_id) {
  const Oid type = get_opclass_input_type(class_id);
  return OidIsValid(get_opfamily_proc(get_opclass_family(class_id), type, type, 1));
}

IndexAmRoutine* describe_method(Call /*call*/) {
  IndexAmRoutine* method = server([] { return makeNode(IndexAmRoutine); });
  method->amsupport = method->amoptsprocnum = 1;
  method->amcanmulticol = true;
  method->amusemaintenanceworkmem = true;
  method->amparallelvacuumoptions = VACUUM_OPTION_NO_PARALLEL;
  method->ambuild = build_index;
  method->ambuildempty = build_empty_index;
  method->aminsert = insert_row;
  method->ambulkdelete = before_rows_go;
  method->amvacuumcleanup = after_vacuum;
  method->amcostestimate = estimate_cost;
  method->amoptions = parse_index_options;
  method->amvalidate = is_valid_class;
  // The server insists on these, though it starts no scan of an index that finds no rows.
  method->ambeginscan = [](Relation, int, int) -> IndexScanDesc {
    elog(ERROR, "a sketch index cannot be scanned for rows");
  };
  method->amrescan = [](IndexScanDesc, ScanKey, int, ScanKey, int) {};
  method->amendscan = [](IndexScanDesc) {};
  return method;
}

object_access_hook_type earlier_access_hook = nullptr;

void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int column,
                      void* argument) {
  if (earlier_access_hook != nullptr) {
    earlier_access_hook(access, catalog, object, column, argument);
  }
  if (access != OAT_POST_CREATE || catalog != RelationRelationId || column != 0) {
    return;
  }
  if (Relation created = RelationIdGetRelation(object)) {
    if (created->rd_rel->relkind == RELKIND_PARTITIONED_INDEX &&
        GetIndexAmRoutineByAmId(created->rd_rel->relam, false)->ambuild == build_index) {
      // This makes the index's catalog rows visible, as index_create() is about to.
      CommandCounterIncrement();
      check_columns(created);
    }
    RelationClose(created);
  }
}

}  // namespace

SKETCH_FUNCTION(index_handler, describe_method)

bool is_sketch_index(Relation relation) {
  return relation->rd_indam != nullptr && relation->rd_indam->ambuild == build_index;
}

bool is_sketch_index(const IndexOptInfo& index) {
  return reinterpret_cast<void*>(index.amcostestimate) == reinterpret_cast<void*>(estimate_cost) &&
         !index.hypothetical;
}

void watch_new_indexes() {
  earlier_access_hook = std::exchange(object_access_hook, on_object_access);
}

}  // namespace sketch::pg
