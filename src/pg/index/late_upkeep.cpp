#include "pg/bridge/entry.h"
#include "pg/index/upkeep.h"

extern "C" {
#include <access/genam.h>
#include <access/table.h>
#include <access/xact.h>
#include <miscadmin.h>
#include <utils/guc.h>
#include <utils/memutils.h>
#include <utils/rel.h>
#include <utils/snapmgr.h>
}

namespace sketch::pg {
namespace {

List* waiting_indexes = NIL;

// VACUUM still holds its locks. As it would, this runs the index's expressions as the table's
// owner.
void update_as_owner(Oid index_id) {
  Relation index = index_open(index_id, RowExclusiveLock);
  Relation table = table_open(index->rd_index->indrelid, ShareUpdateExclusiveLock);
  Oid user = InvalidOid;
  int security = 0;
  GetUserIdAndSecContext(&user, &security);
  SetUserIdAndSecContext(table->rd_rel->relowner, security | SECURITY_RESTRICTED_OPERATION);
  const int nesting = NewGUCNestLevel();
#if PG_VERSION_NUM >= 170000
  RestrictSearchPath();
#endif
  PushActiveSnapshot(GetTransactionSnapshot());
  guarded([&] { update_summaries(table, index); });
  PopActiveSnapshot();
  AtEOXact_GUC(false, nesting);
  SetUserIdAndSecContext(user, security);
  table_close(table, NoLock);
  index_close(index, NoLock);
}

void at_end_of_transaction(XactEvent event, void* /*argument*/) {
  const List* indexes = std::exchange(waiting_indexes, NIL);
  for (int i = 0; event == XACT_EVENT_PRE_COMMIT && i < list_length(indexes); ++i) {
    update_as_owner(list_nth_oid(indexes, i));
  }
}

}  // namespace

void update_summaries_at_commit(MayRaise, Relation index) {
  static bool is_registered = false;
  if (!is_registered) {
    RegisterXactCallback(at_end_of_transaction, nullptr);
    is_registered = true;
  }
  MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
  waiting_indexes = lappend_oid(waiting_indexes, RelationGetRelid(index));
  MemoryContextSwitchTo(caller);
}

}  // namespace sketch::pg
