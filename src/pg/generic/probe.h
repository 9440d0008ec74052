// Asking a stored sketch about an item, perhaps once for every row of a join.
#pragma once

#include <concepts>
#include <optional>

#include "core/base/table.h"
#include "pg/bridge/rows.h"
#include "pg/generic/stored.h"
#include "pg/items/reader.h"

namespace sketch::pg {

// The sketches that one place in a query has decoded, known by a TOAST pointer or by all their
// bytes. Never by an address: the next value may lie where the last one did.
class DecodedCache {
 public:
  struct Slot {
    explicit Slot(Arena* arena) : identity(arena) {}

    Vector<uint8_t> identity;
    const void* sketch = nullptr;
  };

  explicit DecodedCache(Call call)
      : parent_(call.site_arena()), is_constant_(call.is_constant(0)) {}

  bool is_constant() const { return is_constant_; }
  Arena* arena() const { return arena_; }

  // Returns the slot for the decoded value, or null until probing it in place has cost as much as
  // decoding would. So a lone probe pays only for what it reads, and many pay at most double.
  Slot* slot_for(const StoredValue& value, bool reads_slices) {
    const Bytes identity = identity_of(value);
    if (last_ != nullptr && text_of(last_->identity) == text_of(identity)) [[likely]] {
      return last_;
    }
    return look_up(value, identity, reads_slices);
  }

 private:
  struct Entry {
    uint64_t key;  // The hash of the identity.
    uint64_t probes;
    Slot* slot;
  };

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
  void start_afresh();

  Arena* parent_;
  bool is_constant_;
  size_t budget_ = 0;
  Arena* arena_ = nullptr;
  Table<Entry>* entries_ = nullptr;
  Slot* last_ = nullptr;
};

template <Sketch T>
class Prober {
 public:
  explicit Prober(Call call) : items_(call), cache_(call) {}

  // ask(sketch, hash). If it also takes a T::View, the value needn't be decoded. A sketch that is
  // NULL, blank or empty answers zero.
  template <class Ask, class Answer = std::invoke_result_t<Ask, const T&, uint64_t>>
  Answer probe(const Stored<T>& stored, Datum item_value, Ask ask) {
    constexpr bool kTakesView = std::invocable<Ask, const typename T::View&, uint64_t>;
    const Item item = items_.read(item_value);
    const auto answer = [&](const auto& sketch) {
      if (!sketch || sketch->empty()) {
        return Answer{};
      }
      sketch->check_item(item);
      return ask(*sketch, item.hash);
    };
    if (stored.is_null()) {
      return {};
    }
    // To recognise a value in memory would take longer than to probe it in place.
    if (!kTakesView || cache_.is_constant() || !is_plain(stored.raw())) {
      if (DecodedCache::Slot* slot = cache_.slot_for(stored, kTakesView)) {
        if (slot->sketch == nullptr) [[unlikely]] {
          slot->sketch = create<std::optional<T>>(cache_.arena(), stored.load(cache_.arena()));
        }
        return answer(*static_cast<const std::optional<T>*>(slot->sketch));
      }
    }
    if constexpr (kTakesView) {
      return answer(stored.view());
    } else {
      return answer(stored.load());
    }
  }

 private:
  ItemReader items_;
  DecodedCache cache_;
};

// Probing for NULL gives NULL.
template <Sketch T, class Ask>
auto probe(Call call, const Stored<T>& stored, NullableDatum item, Ask ask) {
  auto& prober = call.site<Prober<T>>();
  return item.isnull ? std::nullopt : std::optional(prober.probe(stored, item.value, ask));
}

// T_bounds(sketch, item)
template <Sketch T>
NullableDatum probe_bounds(Call call, const Stored<T>& stored, NullableDatum item) {
  struct Site : Prober<T>, RowShape {
    explicit Site(Call call) : Prober<T>(call), RowShape(call) {}
  };
  auto& site = call.site<Site>();
  if (item.isnull) {
    return item;
  }
  const auto bounds = site.probe(
      stored, item.value, [](const T& sketch, uint64_t hash) { return sketch.bounds(hash); });
  return site.row(bounds.lower, bounds.estimate, bounds.upper);
}

}  // namespace sketch::pg
