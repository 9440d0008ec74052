// The stored values that one place in a query keeps at hand.
#pragma once

#include "core/base/table.h"
#include "pg/generic/fixed_argument.h"
#include "pg/generic/stored.h"

namespace sketch::pg {

// A value is known again by its TOAST pointer or by all its bytes. It is never known by its
// address, since the next value may lie where the last one did.
//
// Nothing is ever evicted, because a join that cycles through too many values would then reuse
// none. Once the cache is full, one spare slot serves any value that is probed many times in a row.
class ProbeCache {
 public:
  struct Slot {
    Slot(Arena* arena, Bytes known_by)
        : arena(arena), identity(known_by.begin(), known_by.end(), arena) {}

    Arena* arena;
    Vector<uint8_t> identity;
    void* contents = nullptr;
  };

  // Calls of one function share a cache if their sketch is the same parameter or scalar subquery.
  static ProbeCache& of(Call call);

  explicit ProbeCache(Call call)
      : parent_(call.site_arena()), is_constant_(has_fixed_first_argument(call)) {}

  bool is_constant() const { return is_constant_; }

  // Returns the value's slot, or null until probing it in place has cost as much as fetching it
  // would. So a lone probe pays only for what it reads, and many pay at most double.
  Slot* slot_for(const StoredValue& value, bool reads_slices) {
    const Bytes identity = identity_of(value);
    return holds(last_, identity) ? last_ : look_up(value, identity, reads_slices);
  }

  // The contents of the slot that was returned last, if the value is a constant or has that slot's
  // TOAST pointer. Otherwise it is null, and slot_for() has to compare the bytes.
  void* contents_if_last(const StoredValue& value) const {
    constexpr size_t kPointerSize = VARHDRSZ_EXTERNAL + sizeof(varatt_external);
    const auto has_same_pointer = [&] {
      return VARATT_IS_EXTERNAL_ONDISK(value.raw()) && last_->identity.size() == kPointerSize &&
             std::memcmp(last_->identity.data(), value.raw(), kPointerSize) == 0;
    };
    return last_ != nullptr && (is_constant_ || has_same_pointer()) ? last_->contents : nullptr;
  }

  // A decoded sketch can be far larger than its bytes, so decoding stops once the cache is half
  // full.
  bool has_room_to_decode(const Slot& slot) const;

 private:
  struct Entry {
    uint64_t key;  // The hash of the identity.
    uint64_t probes;
    Slot* slot;
  };

  static bool holds(const Slot* slot, Bytes identity) {
    return slot != nullptr && text_of(slot->identity) == text_of(identity);
  }

  Bytes identity_of(const StoredValue& value) const {
    if (is_constant_) {
      return {};
    }
    const varlena* raw = value.raw();
    const bool says_all = VARATT_IS_EXTERNAL_ONDISK(raw) || VARATT_IS_COMPRESSED(raw);
    return says_all ? bytes_of(reinterpret_cast<const char*>(raw), VARSIZE_ANY(raw))
                    : value.bytes();
  }

  Slot* look_up(const StoredValue& value, Bytes identity, bool reads_slices);
  Slot* replace_spare(Bytes identity);
  size_t bytes_used() const;

  Arena* parent_;
  bool is_constant_;
  size_t budget_ = 0;
  Table<Entry>* entries_ = nullptr;
  Slot* last_ = nullptr;
  Arena* spare_arena_ = nullptr;
  Slot* spare_ = nullptr;
  // The latest value that found no room, and how often in a row it has been probed.
  Entry streak_{};
};

}  // namespace sketch::pg
