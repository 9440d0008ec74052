#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "core/base/host.h"

namespace sketch {

// Throws on failure.
void* allocate(Arena* arena, size_t bytes);

// There is no default arena: aggregate states are never destroyed, so anything from malloc would
// leak. Assigning to a container keeps its arena, which is how a sketch is copied to another.
template <class T>
class Allocator {
 public:
  using value_type = T;

  Allocator(Arena* arena) : arena_(arena) {}
  template <class U>
  Allocator(const Allocator<U>& other) : arena_(other.arena()) {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may rightly be a pointer.
  T* allocate(size_t count) { return static_cast<T*>(sketch::allocate(arena_, count * sizeof(T))); }
  void deallocate(T* memory, size_t /*count*/) noexcept { host::release(memory); }

  // resize(n) leaves numbers uninitialised, for callers that overwrite them. resize(n, 0) zeroes.
  template <class U>
  void construct(U* place) {
    new (place) U;
  }

  Arena* arena() const { return arena_; }
  bool operator==(const Allocator&) const = default;

 private:
  Arena* arena_;
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

// Unlike clear(), gives the memory back.
template <class T>
void discard(Vector<T>& vector) {
  Vector<T>(vector.get_allocator()).swap(vector);
}

}  // namespace sketch
