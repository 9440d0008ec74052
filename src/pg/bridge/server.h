// Calling PostgreSQL from C++.
//
// An error in the server is a longjmp, which would skip destructors. So every call that can raise
// one goes through server(), which turns the jump into an exception. entry.h turns it back.
#pragma once

// These come first, because the server's macros rename functions that they declare.
#include <cstdio>
#include <string>
#include <type_traits>
#include <utility>

#include "core/base/memory.h"

extern "C" {
#include <postgres.h>
// postgres.h must come before any other header of the server.
#include <fmgr.h>
#if PG_VERSION_NUM >= 160000
#include <varatt.h>
#endif
}

namespace sketch::pg {

// Thrown in place of a server error, which waits on the server's own stack to be raised again.
struct ServerError {};

void run_in_server(void (*work)(void*) noexcept, void* argument);

// A function of ours that may raise a server error takes one of these. Only server() makes them,
// so such a function cannot be called where its jump would skip a destructor.
class MayRaise {
  MayRaise() = default;

  template <class Work>
  friend auto server(Work work);
};

// `work` is written as C would be: it may ereport(), but not throw or hold anything to destroy.
// It takes either no argument or a MayRaise.
template <class Work>
auto server(Work work) {
  if constexpr (std::is_invocable_v<Work, MayRaise>) {
    return server([&, raise = MayRaise()] { return work(raise); });
  } else if constexpr (std::is_void_v<decltype(work())>) {
    run_in_server([](void* pointer) noexcept { (*static_cast<Work*>(pointer))(); }, &work);
  } else {
    decltype(work()) result{};
    server([&] { result = work(); });
    return result;
  }
}

inline Arena* arena_of(MemoryContext context) { return reinterpret_cast<Arena*>(context); }
inline MemoryContext context_of(Arena* arena) { return reinterpret_cast<MemoryContext>(arena); }
// The executor frees this arena soon after the call returns.
inline Arena* call_arena() { return arena_of(CurrentMemoryContext); }

// As server(), with all that `work` allocates going to the arena.
template <class Work>
auto server_in(Arena* arena, Work work) {
  return server([&](MayRaise raise) {
    MemoryContext caller = MemoryContextSwitchTo(context_of(arena));
    const auto result = work(raise);
    MemoryContextSwitchTo(caller);
    return result;
  });
}

// The object is never destroyed: it goes with its context, and so must all that it owns.
template <class T, class... Arguments>
T* create(Arena* arena, Arguments&&... arguments) {
  return new (allocate(arena, sizeof(T))) T(std::forward<Arguments>(arguments)...);
}

Arena* create_child_arena(Arena* parent);

// Makes an arena the one that call_arena() gives, for as long as this lives.
class CallArena {
 public:
  explicit CallArena(Arena* arena) : earlier_(MemoryContextSwitchTo(context_of(arena))) {}
  CallArena(const CallArena&) = delete;
  CallArena& operator=(const CallArena&) = delete;
  ~CallArena() { MemoryContextSwitchTo(earlier_); }

 private:
  MemoryContext earlier_;
};

}  // namespace sketch::pg
