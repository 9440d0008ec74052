// What a serializable transaction must do before it trusts the visibility map.
#pragma once

#include "pg/bridge/server.h"

extern "C" {
#include <utils/relcache.h>
#include <utils/snapshot.h>
}

namespace sketch::pg {

// Afterwards every writer of the table either shows in the map, or will find the reader's predicate
// lock. It does nothing at other isolation levels.
void lock_against_unseen_writers(MayRaise, Relation table, Snapshot snapshot);

}  // namespace sketch::pg
