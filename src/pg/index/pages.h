// The pages of a sketch index: their frame, their checksum, and how they are logged.
#pragma once

#include "core/format/bytes.h"
#include "pg/bridge/server.h"

extern "C" {
#include <storage/bufmgr.h>
#include <utils/relcache.h>
}

namespace sketch::pg {

enum class PageKind : uint32 { kOptions = 1, kZone, kSummary };

// This follows the server's header on every page, and the payload follows it.
struct PageFrame {
  // It covers the rest of the frame, and the payload.
  uint64 checksum;
  uint32 version;
  PageKind kind;
  BlockNumber block;
  // The page of the next zone, in the chain that starts at the first page of the index.
  BlockNumber next;
  // Which summary the page belongs to.
  uint64 stamp;
};

constexpr size_t kPagePayload = BLCKSZ - MAXALIGN(SizeOfPageHeaderData) - sizeof(PageFrame);

[[noreturn]] void refuse_damaged_page(MayRaise, Relation index, BlockNumber block);

// A page that has been checked, and stays locked until release(). An error releases it too.
class LockedPage {
 public:
  enum class Check { kAll, kFrameOnly };

  LockedPage(MayRaise, Relation index, BlockNumber block, int mode, Check check = Check::kAll);

  const PageFrame& frame() const;
  Bytes payload() const;
  // It needs an exclusive lock.
  void change(MayRaise, BlockNumber next, Bytes payload) const;
  void release() const { UnlockReleaseBuffer(buffer_); }

 private:
  Relation index_;
  Buffer buffer_;
};

// Overwrites a free page, or adds the page that follows the last.
void write_page(MayRaise, Relation index, BlockNumber block, PageKind kind, uint64 stamp,
                Bytes payload);
// Writes the first page of what an unlogged index becomes after a crash.
void write_initial_page(MayRaise, Relation index, Bytes payload);

}  // namespace sketch::pg
