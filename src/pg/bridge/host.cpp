// The server as the host of the core.

#include "pg/bridge/server.h"

extern "C" {
#include <miscadmin.h>
#include <utils/memutils.h>
}

namespace sketch::host {

void* allocate(Arena* arena, size_t bytes) noexcept {
  // An invalid size would raise an error whatever the flags.
  if (!AllocHugeSizeIsValid(bytes)) {
    return nullptr;
  }
  return MemoryContextAllocExtended(pg::context_of(arena), bytes,
                                    MCXT_ALLOC_HUGE | MCXT_ALLOC_NO_OOM);
}

void release(void* memory) noexcept { pfree(memory); }

void poll() {
  if (INTERRUPTS_PENDING_CONDITION()) {
    pg::server([] { CHECK_FOR_INTERRUPTS(); });
  }
}

Phrase call_of(Verb verb, const char* type, const Phrase& parameters) {
  if (verb == Verb::kBuild) {
    return phrase("%s_add_agg(item%s%s)", type, parameters[0] != '\0' ? ", " : "",
                  parameters.data());
  }
  const char* name = verb == Verb::kEmpty    ? "empty"
                     : verb == Verb::kResize ? "resize"
                                             : "union_agg";
  return phrase("%s_%s(%s)", type, name, parameters.data());
}

const char* infinity() { return "'infinity'"; }

}  // namespace sketch::host
