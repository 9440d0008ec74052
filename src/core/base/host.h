// All that the core needs from the program around it. Each host defines these.
#pragma once

#include <cstddef>

#include "core/base/error.h"

namespace sketch {

// Where memory comes from. In the server it is a memory context.
struct Arena;

namespace host {

// It gives null on failure. The memory is aligned to 8 bytes.
void* allocate(Arena* arena, size_t bytes) noexcept;
void release(void* memory) noexcept;
// Throws if the work has been cancelled.
void poll();

// The hints of errors name these calls and this value as the host's users write them.
enum class Verb { kBuild, kEmpty, kResize, kUniteAll };
Phrase call_of(Verb verb, const char* type, const Phrase& parameters = {});
const char* infinity();

}  // namespace host

// A long loop calls this at every step, and it polls once in some thousands.
inline void poll_at(size_t step) {
  constexpr size_t kInterval = 16384;
  if (step % kInterval == kInterval - 1) [[unlikely]] {
    host::poll();
  }
}

}  // namespace sketch
