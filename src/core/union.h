// The rules of union, which are the same for every type.
#pragma once

#include "core/sketch.h"

namespace sketch {

// Merges two sketches at the coarser of their sizes, where the type allows that.
template <Sketch T>
void unite(T& into, const T& other) {
  T::check_hashes_agree(into, other);
  const typename T::Parameters before = into.parameters();
  if (into.empty() && other.empty()) {
    into = T(into.arena(), finer(before, other.parameters()));
  } else if (into.empty()) {
    into = other;
  } else if (!other.empty()) {
    into.join_family(other.family());
    into.merge(other);
  }
  if constexpr (Ranking<T>) {
    into.lengthen_lists(before);
    into.lengthen_lists(other.parameters());
  }
}

// Refuses a union that would be less accurate than either sketch was made to be.
template <Sketch T, CoarsenedByUnion P>
void check_accuracy_is_kept(const T& a, const Summary<P>& b) {
  // The errors for hashes and families come first, because resizing would not cure them.
  T::check_hashes_agree(a, b);
  if (!a.empty() && !b.empty()) {
    common_family(P::kKind.name, a.family(), b.family());
  }
  const bool a_would_lose = !b.parameters().is_as_fine_as(a.parameters());
  const bool b_would_lose = !a.parameters().is_as_fine_as(b.parameters());
  // A finer sketch loses nothing to a coarser one that is empty.
  if ((a_would_lose && (b_would_lose || !b.empty())) || (b_would_lose && !a.empty())) {
    a.parameters().refuse_union_with(b.parameters());
  }
}

// The check before ||. The second may be a sketch or the header of one.
template <Sketch T, class Other>
void check_union(const std::optional<T>& a, const std::optional<Other>& b) {
  if constexpr (CoarsenedByUnion<typename T::Parameters>) {
    if (a && b) {
      check_accuracy_is_kept(*a, *b);
    }
  }
}

// The error for a refused union, from a description of each sketch's parameters.
inline Error parameters_differ(Kind kind, const Phrase& a, const Phrase& b) {
  return Error(Fault::kBadParameter, "cannot combine %s sketches with different parameters",
               kind.name)
      .with_detail("One has %s, and the other %s.", a.data(), b.data());
}

[[noreturn]] inline void refuse_sizes(Kind kind, const Phrase& a, const Phrase& b) {
  throw parameters_differ(kind, a, b)
      .with_hint(
          "Build both with the same parameters, or convert one with %s. %s merges at the coarser "
          "size.",
          host::call_of(host::Verb::kResize, kind.name).data(),
          host::call_of(host::Verb::kUniteAll, kind.name).data());
}

// A blank `into` takes its memory from the arena.
template <Sketch T>
void unite(Arena* arena, std::optional<T>& into, const std::optional<T>& other) {
  if (!other) {
    return;
  }
  if (!into) {
    into.emplace(arena, other->parameters());
  }
  unite(*into, *other);
}

}  // namespace sketch
