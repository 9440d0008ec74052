#include "pg/index/pages.h"

#include "core/items/hash.h"
#include "pg/bridge/nodes.h"

extern "C" {
#include <access/generic_xlog.h>
#include <access/xloginsert.h>
#include <miscadmin.h>
#include <utils/rel.h>
}

namespace sketch::pg {
namespace {

constexpr uint32 kPageVersion = 1;
constexpr size_t kPayloadStart = BLCKSZ - kPagePayload;

PageFrame& frame_in(const char* page) {
  return *as<PageFrame>(page + MAXALIGN(SizeOfPageHeaderData));
}
LocationIndex& end_of_payload(const char* page) { return as<PageHeaderData>(page)->pd_lower; }

uint64 checksum_of(Page page) {
  const char* first = PageGetContents(page) + sizeof(PageFrame::checksum);
  return hash_bytes(bytes_of(first, page + end_of_payload(page) - first));
}

void fill_page(Page page, const PageFrame& frame, Bytes payload) {
  frame_in(page) = frame;
  copy_bytes(payload, page + kPayloadStart);
  end_of_payload(page) = kPayloadStart + payload.size();
  frame_in(page).checksum = checksum_of(page);
}

int advise_reindex(Relation index) {
  return errhint(
      "Please REINDEX it. No row of the table is lost, since \"%s\" holds only summaries.",
      RelationGetRelationName(index));
}

// The server finds some damage itself, such as a bad header or a short file.
Buffer read_buffer(MayRaise, Relation index, BlockNumber block) {
  constexpr auto kAdvise = [](void* damaged) {
    if (geterrcode() == ERRCODE_DATA_CORRUPTED) {
      advise_reindex(static_cast<Relation>(damaged));
    }
  };
  ErrorContextCallback advice{error_context_stack, kAdvise, index};
  error_context_stack = &advice;
  const Buffer buffer = ReadBuffer(index, block);
  error_context_stack = advice.previous;
  return buffer;
}

}  // namespace

void refuse_damaged_page(MayRaise, Relation index, BlockNumber block) {
  ereport(ERROR, errcode(ERRCODE_INDEX_CORRUPTED),
          errmsg("sketch index \"%s\" has a damaged page at block %u",
                 RelationGetRelationName(index), block),
          advise_reindex(index));
}

LockedPage::LockedPage(MayRaise raise, Relation index, BlockNumber block, int mode, Check check)
    : index_(index), buffer_(read_buffer(raise, index, block)) {
  LockBuffer(buffer_, mode);
  Page page = BufferGetPage(buffer_);
  // Another version may have another checksum.
  if (!PageIsNew(page) && frame().block == block && frame().version != kPageVersion) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("sketch index \"%s\" has format version %u, and this library reads version %u",
                   RelationGetRelationName(index), frame().version, kPageVersion),
            advise_reindex(index));
  }
  if (end_of_payload(page) < kPayloadStart || end_of_payload(page) > BLCKSZ ||
      (check == Check::kAll && frame().checksum != checksum_of(page)) || frame().block != block) {
    refuse_damaged_page(raise, index, block);
  }
}

const PageFrame& LockedPage::frame() const { return frame_in(BufferGetPage(buffer_)); }

Bytes LockedPage::payload() const {
  Page page = BufferGetPage(buffer_);
  return bytes_of(page + kPayloadStart, end_of_payload(page) - kPayloadStart);
}

void LockedPage::change(MayRaise, BlockNumber next, Bytes payload) const {
  PageFrame changed = frame();
  changed.next = next;
  GenericXLogState* record = GenericXLogStart(index_);
  fill_page(GenericXLogRegisterBuffer(record, buffer_, 0), changed, payload);
  GenericXLogFinish(record);
}

// Only one process at a time writes summaries, so the file needs no lock to grow.
void write_page(MayRaise raise, Relation index, BlockNumber block, PageKind kind, uint64 stamp,
                Bytes payload) {
  const Buffer buffer =
      read_buffer(raise, index, block < RelationGetNumberOfBlocks(index) ? block : P_NEW);
  if (BufferGetBlockNumber(buffer) != block) {
    refuse_damaged_page(raise, index, block);
  }
  LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
  GenericXLogState* record = GenericXLogStart(index);
  Page page = GenericXLogRegisterBuffer(record, buffer, GENERIC_XLOG_FULL_IMAGE);
  PageInit(page, BLCKSZ, 0);
  fill_page(page, {0, kPageVersion, kind, block, InvalidBlockNumber, stamp}, payload);
  GenericXLogFinish(record);
  UnlockReleaseBuffer(buffer);
}

void write_initial_page(MayRaise, Relation index, Bytes payload) {
  const Buffer buffer = ReadBufferExtended(index, INIT_FORKNUM, P_NEW, RBM_NORMAL, nullptr);
  LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
  START_CRIT_SECTION();
  PageInit(BufferGetPage(buffer), BLCKSZ, 0);
  fill_page(BufferGetPage(buffer), {0, kPageVersion, PageKind::kOptions, 0, InvalidBlockNumber, 0},
            payload);
  MarkBufferDirty(buffer);
  log_newpage_buffer(buffer, true);
  END_CRIT_SECTION();
  UnlockReleaseBuffer(buffer);
}

}  // namespace sketch::pg
