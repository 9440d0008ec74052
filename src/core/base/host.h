// All that the core needs from the program around it. The server and the tests each define these.
#pragma once

#include <cstddef>

namespace sketch {

// Where memory comes from. In the server it is a memory context.
struct Arena;

namespace host {

// It gives null on failure. The memory is aligned to 8 bytes.
void* allocate(Arena* arena, size_t bytes) noexcept;
void release(void* memory) noexcept;
// Throws if the work has been cancelled.
void poll();

}  // namespace host

// A long loop calls this at every step, and it polls once in some thousands.
inline void poll_at(size_t step) {
  constexpr size_t kInterval = 16384;
  if (step % kInterval == kInterval - 1) [[unlikely]] {
    host::poll();
  }
}

}  // namespace sketch
