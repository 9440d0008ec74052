// sketch_index_info

#include <cmath>

#include "pg/bridge/nodes.h"
#include "pg/bridge/rows.h"
#include "pg/index/coverage.h"
#include "pg/index/method.h"

extern "C" {
#include <access/genam.h>
#include <access/relation.h>
#include <access/table.h>
#include <access/tableam.h>
#include <access/xlog.h>
#include <catalog/index.h>
#include <catalog/objectaddress.h>
#include <catalog/pg_inherits.h>
#include <miscadmin.h>
#include <storage/lmgr.h>
#include <utils/acl.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

// The table is locked first, as everywhere in the server. It gives null if the index has gone.
Relation open_after_table(MayRaise, Oid index) {
  if (const Oid table = IndexGetRelation(index, true); OidIsValid(table)) {
    LockRelationOid(table, AccessShareLock);
  }
  return try_relation_open(index, AccessShareLock);
}

void check_may_describe(MayRaise, Relation index) {
  if (!is_sketch_index(index)) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("\"%s\" is not a sketch index", RelationGetRelationName(index)));
  }
  const Oid table = index->rd_index->indrelid;
  if (pg_class_aclcheck(table, GetUserId(), ACL_SELECT) != ACLCHECK_OK) {
    aclcheck_error(ACLCHECK_NO_PRIV, get_relkind_objtype(get_rel_relkind(table)),
                   get_rel_name(table));
  }
  if (RELATION_IS_OTHER_TEMP(index)) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot access temporary indexes of other sessions"));
  }
}

// A standby has no pages of an unlogged table or index.
bool has_pages(Relation relation) {
  return RELKIND_HAS_STORAGE(relation->rd_rel->relkind) &&
         (RelationIsPermanent(relation) || !RecoveryInProgress());
}

// From PostgreSQL 16, a bulk load leaves some pages at the end that nothing has written to.
BlockNumber pages_in_use(MayRaise, Relation table) {
  BlockNumber pages = RelationGetNumberOfBlocks(table);
  for (bool is_new = true; is_new && pages > 0; pages -= is_new ? 1 : 0) {
    CHECK_FOR_INTERRUPTS();
    const Buffer buffer = ReadBuffer(table, pages - 1);
    LockBuffer(buffer, BUFFER_LOCK_SHARE);
    is_new = PageIsNew(BufferGetPage(buffer));
    UnlockReleaseBuffer(buffer);
  }
  return pages;
}

// The partitions that lack the index count too, since it covers none of their pages.
int64 table_pages_of(MayRaise raise, Oid index) {
  const Oid table = IndexGetRelation(index, false);
  const List* parts = get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE
                          ? find_all_inheritors(table, AccessShareLock, nullptr)
                          : lappend_oid(NIL, table);
  int64 pages = 0;
  for (int i = 0; i < list_length(parts); ++i) {
    Relation part = table_open(list_nth_oid(parts, i), NoLock);
    pages += has_pages(part) && part->rd_tableam == GetHeapamTableAmRoutine()
                 ? pages_in_use(raise, part)
                 : 0;
    table_close(part, NoLock);
  }
  return pages;
}

struct IndexTotals {
  void add(Relation index) {
    bytes += int64{BLCKSZ} * server([&] { return RelationGetNumberOfBlocks(index); });
    if (index->rd_index->indisvalid) {
      Relation table = server([&] { return table_open(index->rd_index->indrelid, NoLock); });
      const Coverage coverage = Coverage::of(table, index);
      summarized_pages += std::llround(coverage.summarized_pages);
      entries += std::llround(coverage.finest.entries);
      server([&] { table_close(table, NoLock); });
    }
  }

  int64 bytes = 0;
  int64 summarized_pages = 0;
  int64 entries = 0;
};

// A partitioned index gives the totals of its partitions.
NullableDatum index_info(Call call, Oid index_id) {
  const List* members = server([&](MayRaise raise) {
    Relation index = open_after_table(raise, index_id);
    if (index == nullptr) {
      return NIL;
    }
    check_may_describe(raise, index);
    relation_close(index, NoLock);
    return find_all_inheritors(index_id, NoLock, nullptr);
  });
  if (members == NIL) {
    return to_datum(std::nullopt);
  }
  IndexTotals totals;
  for (int i = 0; i < list_length(members); ++i) {
    if (Relation index = server(
            [&](MayRaise raise) { return open_after_table(raise, list_nth_oid(members, i)); })) {
      // An index that is still being built may have no pages yet.
      if (has_pages(index) && index->rd_index->indisready) {
        totals.add(index);
      }
      server([&] { relation_close(index, NoLock); });
    }
  }
  const int64 table_pages = server([&](MayRaise raise) { return table_pages_of(raise, index_id); });
  const double coverage =
      table_pages > 0 ? static_cast<double>(totals.summarized_pages) / table_pages : 1;
  return make_row(call, totals.bytes, coverage, table_pages, totals.summarized_pages,
                  totals.entries);
}

}  // namespace

SKETCH_FUNCTION(index_info, index_info)

}  // namespace sketch::pg
