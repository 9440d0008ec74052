#include "core/base/memory.h"

#include "core/base/error.h"

namespace sketch {

void* allocate(Arena* arena, size_t bytes) {
  // Filling or copying a large block can't be interrupted, so a cancel is checked for first.
  constexpr size_t kLarge = size_t{1} << 20;
  if (bytes >= kLarge) {
    host::poll();
  }
  void* memory = host::allocate(arena, bytes);
  if (memory == nullptr) {
    throw Error(Fault::kOutOfMemory, "out of memory")
        .with_detail("A sketch failed on a request for %zu bytes.", bytes);
  }
  return memory;
}

}  // namespace sketch
