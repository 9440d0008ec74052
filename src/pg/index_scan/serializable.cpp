#include "pg/index_scan/serializable.h"

extern "C" {
#include <access/xact.h>
#include <miscadmin.h>
#include <storage/buf_internals.h>
#include <storage/lock.h>
#include <storage/predicate.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

bool has_other_writers(MayRaise, Relation table) {
  LOCKTAG tag;
  SET_LOCKTAG_RELATION(tag, table->rd_lockInfo.lockRelId.dbId, RelationGetRelid(table));
  int count = 0;
  GetLockConflicts(&tag, ShareLock, &count);
  return count > 0;
}

// Going through the buffers is far quicker than looking up each page of a large table.
void wait_for_locked_pages(MayRaise) {
  for (int i = 0; i < NBuffers; ++i) {
    BufferDesc* buffer = GetBufferDescriptor(i);
    if (BUF_STATE_GET_REFCOUNT(pg_atomic_read_u32(&buffer->state)) > 0) {
      LWLockAcquire(BufferDescriptorGetContentLock(buffer), LW_SHARED);
      LWLockRelease(BufferDescriptorGetContentLock(buffer));
    }
  }
}

}  // namespace

// A writer looks for predicate locks and then clears its page's bit, both under that page's lock. A
// sequential scan would wait for that lock as it read the page, so this waits for it too.
void lock_against_unseen_writers(MayRaise raise, Relation table, Snapshot snapshot) {
  if (IsolationIsSerializable()) {
    PredicateLockRelation(table, snapshot);
    if (has_other_writers(raise, table)) {
      wait_for_locked_pages(raise);
    }
  }
}

}  // namespace sketch::pg
