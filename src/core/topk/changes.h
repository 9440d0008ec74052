// Which items have risen or fallen most between two sketches.
#pragma once

#include "core/topk/topk.h"

namespace sketch::topk {

struct Change {
  // The part of the change that is certain: the bound that is nearer to 0, or 0 between them.
  int64_t certain() const { return std::clamp<int64_t>(0, lower, upper); }

  Bytes label;
  int64_t lower;
  int64_t upper;
};

// The n largest certain changes, of sketches that came from stored bytes. Items that have certainly
// not changed are left out. By default, n is the larger k.
Vector<Change> changes(Arena* arena, const Topk& before, const Topk& after,
                       std::optional<int64_t> n);

}  // namespace sketch::topk
