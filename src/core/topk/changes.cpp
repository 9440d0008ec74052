#include "core/topk/changes.h"

#include <cstdlib>

namespace sketch::topk {

Vector<Change> changes(Arena* arena, const Topk& before, const Topk& after,
                       std::optional<int64_t> n) {
  const auto k_of = [](const Topk& sketch) { return sketch.empty() ? 0 : sketch.parameters().k; };
  const size_t length = checked_length(n.value_or(std::max(k_of(before), k_of(after))));
  if (!before.empty() && !after.empty()) {
    common_family(kKindOf<Topk>.name, before.family(), after.family());
  }
  Vector<Change> found(arena);
  const auto compare = [&](uint64_t hash, Bytes label) {
    const CountBounds was = before.bounds(hash);
    const CountBounds is = after.bounds(hash);
    const Change change{label, is.lower - was.upper, is.upper - was.lower};
    if (change.lower != 0 || change.upper != 0) {
      found.push_back(change);
    }
  };
  after.for_each(compare);
  before.for_each([&](uint64_t hash, Bytes label) {
    if (!after.lists(hash)) {
      compare(hash, label);
    }
  });
  sort(found, [](const Change& a, const Change& b) {
    const auto size_of = [](const Change& each) {
      return std::pair(std::abs(each.certain()), std::max(-each.lower, each.upper));
    };
    return std::pair(size_of(b), text_of(a.label)) < std::pair(size_of(a), text_of(b.label));
  });
  found.resize(std::min(length, found.size()));
  return found;
}

}  // namespace sketch::topk
