// What every sketch type provides.
//
// std::optional<T> without a value is the blank sketch, which has no parameters yet.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>

#include "core/format/frame.h"
#include "core/items/family.h"

namespace sketch {

// Roughly what a sketch takes in memory, with the spare room of its containers.
struct Footprint {
  // The figures allow for short labels. Longer ones add their bytes, and as much spare room.
  Footprint with_labels_of(double bytes) const {
    constexpr double kShortLabel = 32;
    const double more = 2 * std::max(bytes - kShortLabel, 0.0);
    return {bytes_an_item + more, most_bytes + most_labels * more, most_labels};
  }

  double bytes_an_item;
  double most_bytes;
  double most_labels = 0;
};

// The part of a sketch that doesn't depend on what it holds.
template <class P>
class Summary {
 public:
  using Parameters = P;

  const P& parameters() const { return parameters_; }
  Family family() const { return family_; }
  bool empty() const { return family_ == Family::kNone; }

  // The earliest version that can express the sketch. A type hides this if its contents matter too.
  Version version_needed() const {
    if constexpr (requires { parameters_.version_needed(); }) {
      return std::max(version_with(family_), parameters_.version_needed());
    }
    return version_with(family_);
  }

  // A type hides this if it may need more of an item than our hash: its label, or another hash.
  static bool needs_whole_items() { return false; }

  // A type hides these two if not all of its sketches have our own hashes.
  bool has_valid_family() const { return is_valid(family_); }
  static void check_hashes_agree(const Summary& /*a*/, const Summary& /*b*/) {}

  void check_item(Item item) const {
    if (!are_comparable(item.family, family_) && !empty()) [[unlikely]] {
      refuse_item(P::kKind.name, family_, item.family);
    }
  }

  void join_family(Family other) {
    family_ = empty() ? other : common_family(P::kKind.name, family_, other);
  }

 protected:
  explicit Summary(const P& parameters, Family family = Family::kNone)
      : family_(family), parameters_(parameters) {}

  // The first item decides the family.
  void admit(Item item) {
    if (item.family != family_) [[unlikely]] {
      check_item(item);
      join_family(item.family);
    }
  }

  Family family_;
  P parameters_;
};

// The start of a stored value.
template <class P>
class Header : public Summary<P> {
 public:
  Header(const P& parameters, Family family, Version version)
      : Summary<P>(parameters, family), version_(version) {}

  Version version() const { return version_; }

 private:
  Version version_;
};

template <class P>
concept SketchParameters = requires(const P parameters, Reader& reader, Writer& writer) {
  { P::kKind } -> std::convertible_to<Kind>;
  // Reading is cheap, and refuses only a layout that would be unsafe to use.
  { P::read(reader, kFirstVersion) } -> std::same_as<P>;
  // Refuses a layout that can't achieve the accuracy parameters. It need not be the one that this
  // release would choose.
  parameters.verify();
  parameters.write(writer);
  { parameters.footprint() } -> std::same_as<Footprint>;
  { finer(parameters, parameters) } -> std::same_as<P>;
  requires std::equality_comparable<P> && std::is_default_constructible_v<P>;
};

// Parameters of which a union takes the coarser, so that it may be less accurate than its parts.
template <class P>
concept CoarsenedByUnion = requires(const P parameters) {
  // This is true if a sketch would lose nothing by taking these parameters in place of the others.
  { parameters.is_as_fine_as(parameters) } -> std::same_as<bool>;
  parameters.refuse_union_with(parameters);
};

// A sketch may put work off, such as a batch of adds. settle() finishes it, and must come between
// a change and any const use. It never alters what later calls give.
template <class T, class P = typename T::Parameters>
concept Sketch = SketchParameters<P> && std::derived_from<T, Summary<P>> && std::copyable<T> &&
    requires(T sketch, const T other, Arena* arena, const Header<P> header, Reader& reader,
             Writer& writer) {
  T(arena, header.parameters());
  // A view finds the parts of a stored value that isn't empty, without decoding them.
  T(arena, typename T::View(header, reader));
  // The caller has checked that neither is empty, and that their families agree.
  sketch.merge(other);
  // Throws if the sketch no longer knows enough for these parameters.
  sketch.resize(header.parameters());
  sketch.settle();
  other.write(writer);
  // Refuses contents that decode safely, but that no adds could have made.
  other.verify();
  { other.is_small() } -> std::same_as<bool>;
  { other.arena() } -> std::same_as<Arena*>;
};

// A sketch that keeps only its items' hashes.
template <class T>
concept Unweighted = Sketch<T> && requires(T sketch, const Item item) {
  sketch.add(item);
};

// A sketch of numbers, which needs their values and not their hashes.
template <class T>
concept TakesValues = Sketch<T> && requires(T sketch, double value, uint64_t weight) {
  sketch.add_value(value, weight);
};

// A sketch that can take many items at once, each with a weight of 1, unless it needs whole items.
template <class T>
concept TakesHashes = Sketch<T> && requires(T sketch, std::span<const uint64_t> hashes) {
  { sketch.needs_whole_items() } -> std::same_as<bool>;
  // There is at least one hash.
  sketch.add_all(Family::kNumber, hashes);
};

// A sketch that can often merge a stored value without decoding it. It returns false if it can't.
template <class T>
concept MergesViews = Sketch<T> && requires(T sketch, const typename T::View view, Arena* scratch) {
  { sketch.try_merge(view, scratch) } -> std::same_as<bool>;
};

// A partial aggregate may keep more than a stored value would, since it is cut later anyway. A
// value that is being checked keeps everything, since each release may choose anew what to cut.
enum class Extent { kStored, kPartial, kWhole };

template <class T>
concept CutsWhenStored = Sketch<T> && requires(const T sketch, Writer& writer) {
  sketch.write(writer, Extent::kPartial);
};

// A sketch whose counts can be scaled. Once they have a multiplier, each add is rounded.
template <class T>
concept Decaying = Sketch<T> && requires(T sketch) {
  sketch.scale(1.0);
  { sketch.has_multiplier() } -> std::same_as<bool>;
};

// A sketch that lists items. A union takes the larger k, even if the sketch that has it is empty.
template <class T>
concept Ranking = Sketch<T> && requires(T sketch) {
  sketch.lengthen_lists(sketch.parameters());
};

// Checks how many items a list is asked for.
inline size_t checked_length(int64_t n) {
  check_range("n", static_cast<double>(n), 0, INT32_MAX);
  return n;
}

// The best n items, which are k by default. Their labels are in the sketch.
template <Ranking T>
auto best_of(Arena* arena, const T& sketch, std::optional<int64_t> n) {
  return sketch.top(arena, checked_length(n.value_or(sketch.parameters().k)));
}

// A blank sketch takes the parameters, and its memory from the arena.
template <Sketch T>
void resize_to(Arena* arena, std::optional<T>& sketch, const typename T::Parameters& wanted) {
  if (!sketch) {
    sketch.emplace(arena, wanted);
  } else if (sketch->parameters() != wanted) {
    sketch->resize(wanted);
  }
}

template <Sketch T>
constexpr Kind kKindOf = T::Parameters::kKind;

template <Sketch T>
void settle(std::optional<T>& sketch) {
  if (sketch) {
    sketch->settle();
  }
}

}  // namespace sketch
