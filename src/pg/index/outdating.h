// Drops the summaries that changes to the table have outdated. README.md in this folder has the
// rules.
#pragma once

#include "pg/bridge/server.h"

extern "C" {
#include <storage/itemptr.h>
#include <utils/relcache.h>
}

namespace sketch::pg {

void drop_summary_for_new_row(MayRaise, Relation table, Relation index, ItemPointer row);

// Drops each summary whose pages are no longer all-visible.
void drop_changed_summaries(Relation table, Relation index);

}  // namespace sketch::pg
