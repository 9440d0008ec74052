// Brings the summaries of an index up to date, for CREATE INDEX and for VACUUM.
#pragma once

#include "pg/bridge/server.h"

extern "C" {
#include <utils/relcache.h>
}

namespace sketch::pg {

// The caller's lock on the table must keep any other VACUUM out.
void update_summaries(Relation table, Relation index);

// The same, once the transaction is about to commit. A parallel VACUUM can't start a
// subtransaction, and so could not survive an error in an expression of the index.
void update_summaries_at_commit(MayRaise, Relation index);

}  // namespace sketch::pg
