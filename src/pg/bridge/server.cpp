#include "pg/bridge/server.h"

extern "C" {
#include <utils/memutils.h>
}

namespace sketch::pg {

void run_in_server(void (*work)(void*) noexcept, void* argument) {
  MemoryContext caller = CurrentMemoryContext;
  volatile bool failed = false;
  PG_TRY();
  { work(argument); }
  PG_CATCH();
  { failed = true; }
  PG_END_TRY();
  // The throw must come after PG_END_TRY, or the server's handler would be left dangling.
  if (failed) {
    MemoryContextSwitchTo(caller);
    throw ServerError();
  }
}

Arena* create_child_arena(Arena* parent) {
  return arena_of(server(
      [&] { return AllocSetContextCreate(context_of(parent), "sketch", ALLOCSET_DEFAULT_SIZES); }));
}

}  // namespace sketch::pg
