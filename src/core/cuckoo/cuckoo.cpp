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
  const uint64_t form = parameters_.read_form(reader, kBuckets);
  keys_ = reader.varint_in(1, parameters_.most_keys());
  total_ = reader.varint_in(keys_, kMaxTotal);
  list_.open(reader, parameters_.key_bits(), parameters_.repeats(), keys_);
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
  return find(place) != kNoSlot || list_.contains(parameters_.key_of(place));
}

uint64_t Cuckoo::View::copies(uint64_t hash) const {
  const Place place = parameters_.place_of_hash(hash);
  const size_t slot = find(place);
  return slot != kNoSlot ? 1 + repeats_.count_of(slot) : list_.copies(parameters_.key_of(place));
}

Cuckoo::Cuckoo(Arena* arena, const CuckooParameters& parameters)
    : Filter(arena, parameters), buckets_(arena), batch_(arena), homeless_(arena) {}

Cuckoo::Cuckoo(Arena* arena, const View& view) : Cuckoo(arena, view.parameters()) {
  family_ = view.family();
  keys_ = view.keys_;
  total_ = view.total_;
  list_.load(view.list_);
  if (view.table_.size() == 0) {
    return;
  }
  list_.for_each([&](uint64_t key, uint64_t copies) { homeless_.append({key, copies}); });
  list_.clear();
  buckets_.create(parameters_, view.table_.load());
  view.repeats_.for_each(arena, [&](const Counted& repeats) {
    require(repeats.key < parameters_.slots() && buckets_.fingerprint(repeats.key) != 0,
            "It has copies in a free slot.");
    buckets_.set_copies(repeats.key, repeats.count + 1);
  });
}

// Calls visit(place, copies) for each key.
template <class Visit>
void Cuckoo::for_each(Visit visit) const {
  list_.for_each(
      [&](uint64_t key, uint64_t copies) { visit(parameters_.place_of_key(key), copies); });
  homeless_.for_each(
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
  if (keys > parameters_.most_keys()) [[unlikely]] {
    // Items that share a key here would not in a larger filter.
    const double rate = parameters_.error_rate_with(keys);
    const double items = static_cast<double>(keys) * -std::log1p(-rate) / rate;
    parameters_.target.refuse_full(Parameters::kKind, items);
  }
}

// Adding to buckets is faster than adding to a long list, so a filter that is being filled leaves
// its list early. settle() goes back to a list if the keys turn out to be few.
size_t Cuckoo::most_listed_while_filling() const {
  constexpr size_t kShareOfSlots = 24;
  constexpr size_t kLong = 65536;
  return std::max(parameters_.slots() / kShareOfSlots, kLong);
}

void Cuckoo::check_list() {
  keys_ = list_.size();
  check_capacity(keys_);
}

void Cuckoo::begin_dense() {
  buckets_.create(parameters_, {});
  keys_ = 0;
  may_shrink_ = true;
}

void Cuckoo::add_to_buckets(const Place& place, uint64_t copies) {
  if (const size_t slot = buckets_.find(place); slot != kNoSlot) {
    buckets_.add_copies(slot, copies);
  } else if (homeless_copies(place) > 0) {
    homeless_[parameters_.key_of(place)].count += copies;
  } else {
    check_capacity(++keys_);
    if (!buckets_.insert(parameters_, place, copies)) {
      homeless_[parameters_.key_of(place)].count = copies;
    }
  }
}

void Cuckoo::add_batch() {
  constexpr size_t kAhead = 24;
  vectorized([&, batch = std::span(batch_)] {
    for (size_t i = 0; i < batch.size(); ++i) {
      buckets_.prefetch(batch[std::min(i + kAhead, batch.size() - 1)].place);
      add_to_buckets(batch[i].place, batch[i].copies);
    }
  });
  batch_.clear();
}

bool Cuckoo::remove(Item item) {
  check_item(item);
  add_batch();
  const Place place = parameters_.place_of_hash(item.hash);
  if (is_small() ? !list_.remove(parameters_.key_of(place)) : !remove_from_buckets(place)) {
    return false;
  }
  --total_;
  may_shrink_ = true;
  return true;
}

bool Cuckoo::remove_from_buckets(const Place& place) {
  uint64_t left = 0;
  if (const size_t slot = buckets_.find(place); slot != kNoSlot) {
    left = buckets_.copies(slot) - 1;
    buckets_.set_copies(slot, left);
  } else if (homeless_copies(place) > 0) {
    left = --homeless_[parameters_.key_of(place)].count;
  } else {
    return false;
  }
  keys_ -= left == 0 ? 1 : 0;
  return true;
}

void Cuckoo::merge(const Cuckoo& other) {
  check_same_layout(parameters_, other.parameters_);
  if (keys_ + list_.waiting() + batch_.size() + other.keys_ > parameters_.most_keys()) {
    // Count first, so that a refusal can say how much room the whole union needs.
    settle();
    uint64_t keys = keys_;
    other.for_each([&](const Place& place, uint64_t /*copies*/) { keys += holds(place) ? 0 : 1; });
    check_capacity(keys);
  }
  count_in(other.total_);
  other.for_each([&](const Place& place, uint64_t copies) { enqueue(place, copies); });
}

// The other filter has no capacity, so each of its keys is the top bits of a hash, and stands for a
// range of hashes. Where that range spans two places in this filter, both get the key's copies.
void Cuckoo::add_top_bits_of(const Cuckoo& other) {
  const unsigned known_bits = other.parameters_.fingerprint_bits;
  if (parameters_.places() > uint128{1} << known_bits) {
    other.parameters_.target.refuse_resize(Parameters::kKind, parameters_.target,
                                           "It kept too few bits of each item for that.");
  }
  family_ = other.family_;
  other.list_.for_each([&](uint64_t key, uint64_t copies) {
    const uint64_t least_hash = key << (64 - known_bits);
    const Place first = parameters_.place_of_hash(least_hash);
    const Place last = parameters_.place_of_hash(least_hash | UINT64_MAX >> known_bits);
    count_in(copies);
    enqueue(first, copies);
    if (parameters_.key_of(last) != parameters_.key_of(first)) {
      count_in(copies);
      enqueue(last, copies);
    }
  });
}

void Cuckoo::resize(const CuckooParameters& parameters) {
  if (!empty() && !parameters_.has_dense_form()) {
    Cuckoo resized(arena(), parameters);
    resized.add_top_bits_of(*this);
    *this = std::move(resized);
    return;
  }
  if (!empty() && (parameters.buckets != parameters_.buckets ||
                   parameters.fingerprint_bits != parameters_.fingerprint_bits)) {
    parameters_.target.refuse_resize(
        Parameters::kKind, parameters.target,
        "Its fingerprints were made for its own table, and mean nothing in another.");
  }
  if (empty()) {
    *this = Cuckoo(arena(), parameters);
  }
  parameters_ = parameters;
  check_capacity(keys_);
}

void Cuckoo::settle() {
  if (list_.waiting() > 0) {
    settle_list();
  }
  add_batch();
  if (std::exchange(may_shrink_, false)) {
    take_smallest_form();
  }
}

void Cuckoo::take_smallest_form() {
  homeless_.retain([](const Counted& entry) { return entry.count > 0; });
  if (!is_small() && keys_ <= parameters_.list_limit()) {
    Fingerprints listed = list_;
    for_each([&](const Place& place, uint64_t copies) {
      listed.add(parameters_.key_of(place), copies);
    });
    listed.settle();
    list_ = std::move(listed);
    buckets_ = cuckoo::Buckets(arena());
    homeless_.clear();
  }
  family_ = keys_ == 0 ? Family::kNone : family_;
}

bool Cuckoo::contains(uint64_t hash) const {
  return vectorized([this, hash] { return holds(parameters_.place_of_hash(hash)); });
}

uint64_t Cuckoo::copies(uint64_t hash) const {
  const Place place = parameters_.place_of_hash(hash);
  if (is_small()) {
    return list_.copies(parameters_.key_of(place));
  }
  const size_t slot = buckets_.find(place);
  return slot != kNoSlot ? buckets_.copies(slot) : homeless_copies(place);
}

uint64_t Cuckoo::copies_so_far(uint64_t hash) {
  add_batch();
  return list_.waiting() > 0
             ? list_.copies_so_far(parameters_.key_of(parameters_.place_of_hash(hash)))
             : copies(hash);
}

void Cuckoo::write(Writer& writer) const {
  writer.varint(is_small() ? kList : kBuckets);
  writer.varint(keys_);
  writer.varint(total_);
  if (is_small()) {
    list_.write(writer);
  } else {
    CountedList::write(writer, homeless_.sorted(writer.arena()), parameters_.key_bits());
    Vector<Counted> repeats(writer.arena());
    // Moving a long vector as it grows could not be cancelled.
    repeats.reserve(std::min(keys_, total_ - keys_));
    buckets_.for_each_repeated([&](size_t slot, uint64_t copies) {
      repeats.push_back({slot, copies - 1});
    });
    CountedList::write(writer, repeats, parameters_.slot_bits());
    writer.bytes(buckets_.packed());
  }
}

void Cuckoo::verify() const {
  list_.verify();
  uint64_t keys = 0;
  uint128 total = 0;
  for_each([&](const Place& place, uint64_t copies) {
    ++keys;
    total += copies;
    require(is_small() || buckets_.occurrences(place) == (homeless_copies(place) > 0 ? 0 : 1),
            "It holds a fingerprint twice.");
  });
  require(keys == keys_ && total == total_, "Its totals do not agree with its contents.");
  require(is_small() || buckets_.is_padded_with_zeros(), "It has bits after its last slot.");
}

}  // namespace sketch
