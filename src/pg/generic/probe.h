// Asking a stored sketch about an item, perhaps once for every row of a join.
#pragma once

#include <concepts>
#include <optional>

#include "core/items/weights.h"
#include "pg/bridge/rows.h"
#include "pg/generic/probe_cache.h"
#include "pg/items/reader.h"

namespace sketch::pg {

// A question that a stored value can answer without being decoded.
template <class Ask, class T>
concept AsksViews = std::invocable<Ask, const typename T::View&, uint64_t>;

// How much of a stored value the first answer from a view reads.
enum class Reads { kSlices, kMost };

// A value in the cache. It is kept as its bytes until it has been probed often enough to pay for
// decoding it.
template <Sketch T>
struct KeptValue {
  bool is_decoded() const { return bytes == nullptr; }

  void decode_into(Arena* arena) {
    sketch = decode<T>(arena, payload_of(bytes));
    view.reset();
    host::release(std::exchange(bytes, nullptr));
  }

  varlena* bytes = nullptr;
  std::optional<typename T::View> view;
  std::optional<T> sketch;
  size_t probes_until_decoded = 0;
};

template <Sketch T, class Items = ItemReader>
class Prober {
 public:
  explicit Prober(Call call) : items_(call), cache_(ProbeCache::of(call)) {}

  const Items& items() const { return items_; }

  // Gives ask(sketch, hash). A sketch that is NULL, blank or empty answers zero.
  template <Reads kReads = Reads::kSlices, class Ask,
            class Answer = std::invoke_result_t<Ask, const T&, uint64_t>>
  [[gnu::always_inline]] Answer probe(const Stored<T>& stored, Datum item, Ask ask) {
    if (stored.is_null()) {
      return {};
    }
    const auto* last = static_cast<const KeptValue<T>*>(cache_.contents_if_last(stored));
    if (last != nullptr && last->is_decoded()) [[likely]] {
      return answer(last->sketch, item, ask);
    }
    return find_and_probe<kReads>(stored, item, ask);
  }

 private:
  // Decoding this many bytes takes about as long as one probe of a decoded sketch saves.
  static constexpr size_t kBytesDecodedInAProbe = 64;

  template <Reads kReads, class Ask, class Answer = std::invoke_result_t<Ask, const T&, uint64_t>>
  [[gnu::noinline]] Answer find_and_probe(const Stored<T>& stored, Datum item, Ask ask) {
    constexpr bool kReadsSlices = AsksViews<Ask, T> && kReads == Reads::kSlices;
    // A value that is in memory is probed in place, because looking it up in the cache would take
    // longer.
    const bool is_cheap_in_place = kReadsSlices && !cache_.is_constant() && is_plain(stored.raw());
    ProbeCache::Slot* slot = is_cheap_in_place ? nullptr : cache_.slot_for(stored, kReadsSlices);
    KeptValue<T>* kept = slot != nullptr ? &kept_in(*slot, stored, AsksViews<Ask, T>) : nullptr;
    if (kept != nullptr && kept->is_decoded()) {
      return answer(kept->sketch, item, ask);
    }
    if constexpr (AsksViews<Ask, T>) {
      if (kept != nullptr) {
        return answer(kept->view, item, ask);
      }
      return answer(kReadsSlices ? stored.view() : open_view<T>(stored.bytes()), item, ask);
    } else {
      return answer(stored.load(), item, ask);
    }
  }

  KeptValue<T>& kept_in(ProbeCache::Slot& slot, const Stored<T>& stored, bool view_serves) {
    if (slot.contents == nullptr) [[unlikely]] {
      slot.contents = keep(slot.arena, stored, view_serves);
    }
    auto& kept = *static_cast<KeptValue<T>*>(slot.contents);
    if (!kept.is_decoded() && kept.probes_until_decoded-- == 0 && cache_.has_room_to_decode(slot)) {
      kept.decode_into(slot.arena);
    }
    return kept;
  }

  [[gnu::noinline]] static KeptValue<T>* keep(Arena* arena, const Stored<T>& stored,
                                              bool view_serves) {
    auto* kept = create<KeptValue<T>>(arena);
    if (view_serves) {
      kept->bytes = stored.copy_to(arena);
      kept->view = open_view<T>(payload_of(kept->bytes));
      kept->probes_until_decoded = payload_of(kept->bytes).size() / kBytesDecodedInAProbe;
    } else {
      kept->sketch = stored.load(arena);
    }
    return kept;
  }

  template <class Source, class Ask, class Answer = std::invoke_result_t<Ask, const T&, uint64_t>>
  [[gnu::always_inline]] Answer answer(const std::optional<Source>& sketch, Datum value, Ask ask) {
    if (!sketch || sketch->empty()) {
      return {};
    }
    return ask_about(*sketch, items_.look_up(sketch->family(), value), ask);
  }

  Items items_;
  ProbeCache& cache_;
};

// Probing for a NULL item gives NULL.
template <Sketch T, class Ask>
[[gnu::always_inline]] inline auto probe(Call call, const Stored<T>& stored, NullableDatum item,
                                         Ask ask) {
  auto& prober = call.site<Prober<T>>();
  return item.isnull ? std::nullopt : std::optional(prober.probe(stored, item.value, ask));
}

template <class Source>
concept HasBounds = requires(const Source source, uint64_t hash) {
  source.bounds(hash);
};

// T_bounds(sketch, item)
template <Sketch T>
NullableDatum probe_bounds(Call call, const Stored<T>& stored, NullableDatum item) {
  struct Site : Prober<T>, BigintRows<3> {
    explicit Site(Call call) : Prober<T>(call), BigintRows<3>(call) {}
  };
  auto& site = call.site<Site>();
  if (item.isnull) {
    return item;
  }
  const auto bounds = site.template probe<Reads::kMost>(
      stored, item.value,
      [](const HasBounds auto& sketch, uint64_t hash) { return sketch.bounds(hash); });
  return site.row({bounds.lower, bounds.estimate, bounds.upper});
}

}  // namespace sketch::pg
