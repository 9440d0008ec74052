// From the function manager to ordinary typed functions.
//
//   double cardinality(Call call, Stored<Hll> sketch);
//   SKETCH_FUNCTION(hll_cardinality, cardinality)
//
// makes the symbol sketch_hll_cardinality, which converts the arguments and the result, and
// reports any exception as PostgreSQL's error.
#pragma once

#include <span>
#include <utility>

#include "pg/bridge/datum.h"

namespace sketch::pg {

class Call {
 public:
  explicit Call(FunctionCallInfo info) : info_(info) {}

  FunctionCallInfo info() const { return info_; }
  size_t count() const { return info_->nargs; }
  NullableDatum operator[](size_t index) const { return info_->args[index]; }
  std::span<const NullableDatum> from(size_t first) const {
    return {info_->args + first, count() - first};
  }

  Oid type_of(int argument) const;
  // Where an aggregate's state lives.
  Arena* aggregate_arena() const;
  // This arena lives as long as the site of the call.
  Arena* site_arena() const { return arena_of(info_->flinfo->fn_mcxt); }

  // What the function keeps between its calls from one place, made at the first of them.
  template <class Site>
  Site& site() const {
    if (info_->flinfo->fn_extra == nullptr) [[unlikely]] {
      create_site<Site>(*this);
    }
    return *static_cast<Site*>(info_->flinfo->fn_extra);
  }

 private:
  template <class Site>
  [[gnu::noinline]] static void create_site(Call call) {
    call.info_->flinfo->fn_extra = create<Site>(call.site_arena(), call);
  }

  FunctionCallInfo info_;
};

// A handler can't raise the server's error, since the jump would leave the exception active. It
// notes the failure, and the error is raised once the handler has ended.
void note_failure() noexcept;
[[noreturn]] void raise_hard_failure();
// This raises the failure too, but reports bad input softly if the caller of an input function
// asked for that.
Datum raise_failure(FunctionCallInfo info);

template <auto kFunction, class Result, class... Arguments, size_t... kIndex>
[[gnu::always_inline]] inline NullableDatum invoke(Result (* /*signature*/)(Call, Arguments...),
                                                   Call call, std::index_sequence<kIndex...>) {
  return to_datum(kFunction(call, from_datum<std::decay_t<Arguments>>(call[kIndex])...));
}

template <class Result, class... Arguments>
constexpr auto indexes_of(Result (* /*function*/)(Call, Arguments...)) {
  return std::index_sequence_for<Arguments...>();
}

// Runs C++ work for one of the server's callbacks, and reports any exception as the server's error.
template <class Work>
auto guarded(Work work) {
  try {
    return work();
  } catch (...) {
    note_failure();
  }
  raise_hard_failure();
}

// Gives a MayRaise to code that the server calls directly.
template <class Work>
auto raising(Work work) {
  return guarded([&] { return server(work); });
}

template <auto kFunction>
[[gnu::always_inline]] inline Datum enter(FunctionCallInfo info) {
  try {
    const NullableDatum result = invoke<kFunction>(kFunction, Call(info), indexes_of(kFunction));
    info->isnull = result.isnull;
    return result.value;
  } catch (...) {
    note_failure();
  }
  return raise_failure(info);
}

}  // namespace sketch::pg

// The pragmas export the symbols, which PostgreSQL before 16 doesn't do itself.
#define SKETCH_FUNCTION(name, ...)                                                           \
  extern "C" {                                                                               \
  _Pragma("GCC visibility push(default)");                                                   \
  PG_FUNCTION_INFO_V1(sketch_##name);                                                        \
  _Pragma("GCC visibility pop");                                                             \
  Datum sketch_##name(PG_FUNCTION_ARGS) { return ::sketch::pg::enter<__VA_ARGS__>(fcinfo); } \
  }
