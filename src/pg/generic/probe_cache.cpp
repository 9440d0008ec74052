#include "pg/generic/probe_cache.h"

#include <algorithm>

#include "core/items/hash.h"

extern "C" {
#include <miscadmin.h>
#include <utils/memutils.h>
}

namespace sketch::pg {
namespace {

// A TOASTed value costs the most to fetch again, and is often larger than work_mem, so it gets a
// larger budget.
size_t budget_for(const StoredValue& value) {
  constexpr size_t kForToasted = size_t{64} << 20;
  return std::max(size_t{1024} * work_mem, VARATT_IS_EXTERNAL(value.raw()) ? kForToasted : 0);
}

}  // namespace

size_t ProbeCache::bytes_used() const {
  return MemoryContextMemAllocated(context_of(entries_->arena()), false);
}

bool ProbeCache::has_room_to_decode(const Slot& slot) const {
  return &slot == spare_ || bytes_used() < budget_ / 2 || entries_->size() == 1;
}

ProbeCache::Slot* ProbeCache::look_up(const StoredValue& value, Bytes identity, bool reads_slices) {
  if (entries_ == nullptr) {
    Arena* arena = create_child_arena(parent_);
    entries_ = create<Table<Entry>>(arena, arena);
  }
  const uint64_t key = hash_bytes(identity);
  Entry* entry = entries_->find(key);
  for (Slot* slot : {entry != nullptr ? entry->slot : nullptr, spare_}) {
    if (holds(slot, identity)) {
      return last_ = slot;
    }
  }
  budget_ = std::max(budget_, budget_for(value));
  const bool has_room = bytes_used() < budget_ && (entry == nullptr || entry->slot == nullptr);
  if (!has_room && streak_.key != key) {
    streak_ = {key, 0, nullptr};
  }
  entry = has_room ? &(*entries_)[key] : &streak_;
  const size_t worth = reads_slices ? value.sliceable_size() / StoredValue::kSliceCost : 0;
  if (entry->probes++ <= worth) {
    return nullptr;
  }
  if (!has_room) {
    return replace_spare(identity);
  }
  return last_ = entry->slot = create<Slot>(entries_->arena(), entries_->arena(), identity);
}

ProbeCache::Slot* ProbeCache::replace_spare(Bytes identity) {
  last_ = spare_ = nullptr;
  if (spare_arena_ == nullptr) {
    spare_arena_ = create_child_arena(parent_);
  }
  MemoryContextReset(context_of(spare_arena_));
  return last_ = spare_ = create<Slot>(spare_arena_, spare_arena_, identity);
}

}  // namespace sketch::pg
