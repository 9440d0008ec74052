#include "pg/generic/probe.h"

#include <algorithm>

extern "C" {
#include <miscadmin.h>
#include <utils/memutils.h>
}

namespace sketch::pg {
namespace {

// A value that is out of line is the dearest to fetch again, and often larger than work_mem.
size_t budget_for(const StoredValue& value) {
  constexpr size_t kForToasted = size_t{64} << 20;
  return std::max(size_t{1024} * work_mem, VARATT_IS_EXTERNAL(value.raw()) ? kForToasted : 0);
}

}  // namespace

DecodedCache::Slot* DecodedCache::look_up(const StoredValue& value, Bytes identity,
                                          bool reads_slices) {
  constexpr size_t kMaxEntries = 1 << 16;
  if (entries_ == nullptr || entries_->size() > kMaxEntries) {
    start_afresh();
  }
  const uint64_t key = hash_bytes(identity);
  Entry* entry = &(*entries_)[key];
  if (entry->slot != nullptr && text_of(entry->slot->identity) == text_of(identity)) {
    return last_ = entry->slot;
  }
  const size_t worth = reads_slices ? value.sliceable_size() / StoredValue::kSliceCost : 0;
  if (entry->probes++ <= worth) {
    return nullptr;
  }
  budget_ = std::max(budget_, budget_for(value));
  if (MemoryContextMemAllocated(context_of(arena_), false) > budget_) {
    start_afresh();
    entry = &(*entries_)[key];
  }
  auto* slot = create<Slot>(arena_, arena_);
  append(slot->identity, identity);
  return last_ = entry->slot = slot;
}

void DecodedCache::start_afresh() {
  last_ = nullptr;
  entries_ = nullptr;
  if (arena_ == nullptr) {
    arena_ = create_child_arena(parent_);
  }
  MemoryContextReset(context_of(arena_));
  entries_ = create<Table<Entry>>(arena_, arena_);
}

}  // namespace sketch::pg
