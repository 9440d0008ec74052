#include "core/cuckoo/cuckoo.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/base/vectorized.h"

namespace sketch {
namespace {

using cuckoo::kNoSlot;
using cuckoo::Place;

enum Form : uint8_t { kList, kBuckets };

constexpr uint64_t kMaxTotal = std::numeric_limits<int64_t>::max();

}  // namespace

Cuckoo::View::View(const Header<CuckooParameters>& header, Reader& reader) : Header(header) {
  const uint64_t form = reader.varint_in(kList, kBuckets);
  keys_ = reader.varint_in(1, parameters_.target.capacity);
  total_ = reader.varint_in(keys_, kMaxTotal);
  list_ = CountedList(reader, parameters_.key_bits(), keys_);
  if (form == kBuckets) {
    repeats_ = CountedList(reader, parameters_.slot_bits(), keys_);
    table_ = reader.take(parameters_.table_bytes());
  }
}

size_t Cuckoo::View::find(const Place& place) const {
  return table_.size() > 0 ? cuckoo::find_stored(parameters_, table_, place) : kNoSlot;
}

bool Cuckoo::View::contains(uint64_t hash) const {
  const Place place = parameters_.place_of_hash(hash);
  return find(place) != kNoSlot || list_.count_of(parameters_.key_of(place)) > 0;
}

uint64_t Cuckoo::View::copies(uint64_t hash) const {
  const Place place = parameters_.place_of_hash(hash);
  const size_t slot = find(place);
  return slot != kNoSlot ? 1 + repeats_.count_of(slot) : list_.count_of(parameters_.key_of(place));
}

Cuckoo::Cuckoo(Arena* arena, const CuckooParameters& parameters)
    : Summary(parameters), buckets_(arena), batch_(arena), list_(arena) {}

Cuckoo::Cuckoo(Arena* arena, const View& view) : Cuckoo(arena, view.parameters()) {
  family_ = view.family();
  keys_ = view.keys_;
  total_ = view.total_;
  view.list_.load_into(list_);
  list_.for_each([&](const Counted& entry) {
    const Place place = parameters_.place_of_key(entry.key);
    require(
        place.first <= place.second && place.second < parameters_.buckets && place.fingerprint != 0,
        "It lists a fingerprint that no item has.");
  });
  if (view.table_.size() > 0) {
    buckets_.create(parameters_, view.table_.load());
    view.repeats_.for_each(arena, [&](const Counted& repeats) {
      require(repeats.key < parameters_.slots() && buckets_.fingerprint(repeats.key) != 0,
              "It has copies in a free slot.");
      buckets_.set_copies(repeats.key, repeats.count + 1);
    });
  }
}

// Calls visit(place, copies) for each key.
template <class Visit>
void Cuckoo::for_each(Visit visit) const {
  list_.for_each(
      [&](const Counted& each) { visit(parameters_.place_of_key(each.key), each.count); });
  for (size_t slot = 0; !is_small() && slot < parameters_.slots(); ++slot) {
    poll_at(slot);
    if (const uint64_t fingerprint = buckets_.fingerprint(slot); fingerprint != 0) {
      visit(parameters_.place_at(slot / Parameters::kBucketSlots, fingerprint),
            buckets_.copies(slot));
    }
  }
}

void Cuckoo::count_in(uint64_t copies) {
  if (copies > kMaxTotal - total_) [[unlikely]] {
    throw Error(Fault::kOverflow, "cuckoo filter would hold more copies than a bigint can count");
  }
  total_ += copies;
}

void Cuckoo::check_capacity(uint64_t keys) const {
  if (keys > parameters_.target.capacity) [[unlikely]] {
    // Items that share a key here would not in a larger filter.
    const double rate = parameters_.error_rate_with(keys);
    const double items = static_cast<double>(keys) * -std::log1p(-rate) / rate;
    parameters_.target.refuse_full(Parameters::kKind, items);
  }
}

void Cuckoo::add_to_list(const Place& place, uint64_t copies) {
  Counted& entry = list_[parameters_.key_of(place)];
  keys_ += entry.count == 0 ? 1 : 0;
  entry.count += copies;
}

void Cuckoo::check_list() {
  check_capacity(keys_);
  if (keys_ > parameters_.list_limit()) [[unlikely]] {
    buckets_.create(parameters_, {});
    move_list_to_buckets();
  }
}

void Cuckoo::move_list_to_buckets() {
  list_.retain([&](const Counted& entry) {
    return entry.count > 0 &&
           !buckets_.insert(parameters_, parameters_.place_of_key(entry.key), entry.count);
  });
  list_.shrink();
}

void Cuckoo::add_to_buckets(const Place& place, uint64_t copies) {
  if (const size_t slot = buckets_.find(place); slot != kNoSlot) {
    buckets_.add_copies(slot, copies);
  } else if (!list_.empty() && count_of(list_, parameters_.key_of(place)) > 0) {
    list_[parameters_.key_of(place)].count += copies;
  } else {
    check_capacity(++keys_);
    if (!buckets_.insert(parameters_, place, copies)) {
      list_[parameters_.key_of(place)].count = copies;
    }
  }
}

void Cuckoo::add_batch() {
  constexpr size_t kAhead = 24;
  vectorized([&, batch = std::span(batch_)] {
    for (size_t i = 0; i < batch.size(); ++i) {
      const Place& later = batch[std::min(i + kAhead, batch.size() - 1)].place;
      if (is_small()) {
        list_.prefetch(parameters_.key_of(later));
        add_to_list(batch[i].place, batch[i].copies);
      } else {
        buckets_.prefetch(later);
        add_to_buckets(batch[i].place, batch[i].copies);
      }
    }
  });
  batch_.clear();
  if (is_small()) {
    check_list();
  }
}

bool Cuckoo::remove(const Item& item) {
  check_item(item);
  add_batch();
  const Place place = parameters_.place_of_hash(item.hash);
  uint64_t left = 0;
  if (const size_t slot = is_small() ? kNoSlot : buckets_.find(place); slot != kNoSlot) {
    left = buckets_.copies(slot) - 1;
    buckets_.set_copies(slot, left);
  } else if (Counted* entry = list_.find(parameters_.key_of(place));
             entry != nullptr && entry->count > 0) {
    left = --entry->count;
  } else {
    return false;
  }
  keys_ -= left == 0 ? 1 : 0;
  --total_;
  removed_ = true;
  return true;
}

void Cuckoo::merge(const Cuckoo& other) {
  check_same_layout(parameters_, other.parameters_);
  if (keys_ + batch_.size() + other.keys_ > parameters_.target.capacity) {
    // Count first, so that a refusal can say how much room the whole union needs.
    add_batch();
    uint64_t keys = keys_;
    other.for_each([&](const Place& place, uint64_t /*copies*/) { keys += holds(place) ? 0 : 1; });
    check_capacity(keys);
  }
  count_in(other.total_);
  other.for_each([&](const Place& place, uint64_t copies) { enqueue(place, copies); });
}

void Cuckoo::resize(const CuckooParameters& parameters) {
  if (!empty() && (parameters.buckets != parameters_.buckets ||
                   parameters.fingerprint_bits != parameters_.fingerprint_bits)) {
    parameters_.target.refuse_resize(
        Parameters::kKind, parameters.target,
        "Its fingerprints were made for its own table, and mean nothing in another.");
  }
  parameters_ = parameters;
  check_capacity(keys_);
}

void Cuckoo::settle() {
  add_batch();
  if (std::exchange(removed_, false)) {
    tidy_after_removals();
  }
}

void Cuckoo::tidy_after_removals() {
  if (keys_ > parameters_.list_limit() && !is_small()) {
    list_.retain([](const Counted& entry) { return entry.count > 0; });
    return;
  }
  Table<Counted> list(arena());
  for_each([&](const Place& place, uint64_t copies) {
    if (copies > 0) {
      list.append({parameters_.key_of(place), copies});
    }
  });
  list_ = std::move(list);
  buckets_ = cuckoo::Buckets(arena());
  family_ = list_.empty() ? Family::kNone : family_;
}

uint64_t Cuckoo::copies(uint64_t hash) const {
  const Place place = parameters_.place_of_hash(hash);
  const size_t slot = is_small() ? kNoSlot : buckets_.find(place);
  return slot != kNoSlot ? buckets_.copies(slot) : count_of(list_, parameters_.key_of(place));
}

void Cuckoo::write(Writer& writer) const {
  writer.varint(is_small() ? kList : kBuckets);
  writer.varint(keys_);
  writer.varint(total_);
  CountedList::write(writer, list_.sorted(writer.arena()), parameters_.key_bits());
  if (!is_small()) {
    Vector<Counted> repeats(writer.arena());
    buckets_.for_each_repeated([&](size_t slot, uint64_t copies) {
      repeats.push_back({slot, copies - 1});
    });
    CountedList::write(writer, repeats, parameters_.slot_bits());
    writer.bytes(buckets_.packed());
  }
}

void Cuckoo::verify() const {
  uint64_t keys = 0;
  uint128 total = 0;
  for_each([&](const Place& place, uint64_t copies) {
    ++keys;
    total += copies;
    const bool is_listed = !list_.empty() && count_of(list_, parameters_.key_of(place)) > 0;
    require(is_small() || buckets_.occurrences(place) == (is_listed ? 0 : 1),
            "It holds a fingerprint twice.");
  });
  require(keys == keys_ && total == total_, "Its totals do not agree with its contents.");
  require(is_small() || buckets_.is_padded_with_zeros(), "It has bits after its last slot.");
}

}  // namespace sketch
