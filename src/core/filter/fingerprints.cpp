#include "core/filter/fingerprints.h"

#include "core/base/vectorized.h"

namespace sketch {
namespace {

Counted as_change(uint64_t added) { return {added, 1}; }
Counted as_change(const Counted& change) { return change; }

// Sums the changes to one key, from `next` on, and moves past them.
template <class Change>
uint64_t take_changes(const Change*& next, const Change* end, uint64_t key) {
  uint64_t copies = 0;
  for (; next != end && as_change(*next).key == key; ++next) {
    copies += as_change(*next).count;
  }
  return copies;
}

}  // namespace

void Fingerprints::View::open(Reader& reader, unsigned key_bits, Repeats repeats, size_t max_size) {
  const Region start = reader.rest();
  keys_ = KeyList(reader, key_bits, max_size);
  if (repeats == kCounted) {
    extra_copies_.emplace(reader, keys_.size());
  }
  coded_ = reader.since(start);
  if (repeats == kCountedApart) {
    repeats_apart_.emplace(reader, width_of(keys_.size()), keys_.size());
  }
}

uint64_t Fingerprints::View::copies(uint64_t key) const {
  const std::optional<size_t> index = keys_.index_of(key);
  if (!index) {
    return 0;
  }
  return 1 + (extra_copies_ ? (*extra_copies_)[*index] : 0) +
         (repeats_apart_ ? repeats_apart_->count_of(*index) : 0);
}

// A new list, which takes different keys in ascending order.
class Fingerprints::Output {
 public:
  Output(const Fingerprints& like, size_t expected, size_t most)
      : keys_(like.arena(), like.key_bits_, expected, most),
        extra_copies_(like.arena()),
        counts_repeats_(like.counts_repeats()),
        arena_(like.arena()) {}

  void put(uint64_t key, uint64_t copies) {
    if (copies > 0) [[likely]] {
      keys_.put(key);
      if (counts_repeats_) {
        extra_copies_.put(copies - 1);
      }
    }
  }

  // The cursor is at the start of the stretch, and moves to its end.
  void splice(const Parts& list, KeyList::Position from, KeyList::Position to,
              Packed::Cursor& cursor) {
    keys_.splice(list.keys, from, to);
    if (counts_repeats_) {
      const size_t first = extra_copies_.size();
      cursor.for_each_nonzero(to.index - from.index, [&](size_t index, uint64_t extra) {
        extra_copies_.put_zeros_until(first + index);
        extra_copies_.put(extra);
      });
      extra_copies_.put_zeros_until(first + to.index - from.index);
    }
  }

  Vector<uint8_t> finish() {
    Writer writer(arena_);
    keys_.finish(writer);
    extra_copies_.finish(writer);
    return std::move(writer).take();
  }

 private:
  KeyList::Builder keys_;
  Packed::Builder extra_copies_;
  bool counts_repeats_;
  Arena* arena_;
};

Fingerprints::Parts Fingerprints::parts() const {
  if (coded_.empty()) {
    return {};
  }
  Reader reader{Bytes(coded_)};
  const KeyList keys(reader, key_bits_, SIZE_MAX);
  return {keys, Packed(reader, counts_repeats() ? keys.size() : 0)};
}

void Fingerprints::build_index() const { index_.build(parts().keys, coded_); }

void Fingerprints::load(const View& view) {
  size_ = view.keys_.size();
  if (view.repeats_apart_) {
    load_with_repeats_apart(view.coded_.load(), *view.repeats_apart_);
  } else {
    append(coded_, view.coded_.load());
  }
}

void Fingerprints::load_with_repeats_apart(Bytes keys, const CountedList& repeats) {
  Packed::Builder extra_copies(arena());
  repeats.for_each(arena(), [&](const Counted& each) {
    require(each.key < size_ && each.count <= INT64_MAX, "It has copies of a key that it lacks.");
    extra_copies.put_zeros_until(each.key);
    extra_copies.put(each.count);
  });
  extra_copies.put_zeros_until(size_);
  Writer writer(arena());
  writer.bytes(keys);
  extra_copies.finish(writer);
  coded_ = std::move(writer).take();
}

uint64_t Fingerprints::copies(uint64_t key) const {
  const size_t index = size_ > 0 ? this->index().index_of(coded_, key) : KeyIndex::kAbsent;
  if (index == KeyIndex::kAbsent) {
    return 0;
  }
  return counts_repeats() ? 1 + parts().extra_copies[index] : 1;
}

// This searches the list's own directory. The faster index would take a pass over the list to
// build, which the removal of one item from a stored filter should not pay for.
uint64_t Fingerprints::copies_so_far(uint64_t key) {
  for (const uint64_t added : added_) {
    ++changed_[added].count;
  }
  added_.clear();
  const Parts list = parts();
  const std::optional<size_t> index = list.keys.index_of(key);
  const uint64_t extra = index && counts_repeats() ? list.extra_copies[*index] : 0;
  return (index ? 1 + extra : 0) + count_of(changed_, key);
}

bool Fingerprints::remove(uint64_t key) {
  const uint64_t held = copies_so_far(key);
  if (held > 0) {
    --changed_[key].count;
  }
  return held > 0;
}

void Fingerprints::settle() {
  if (!added_.empty()) {
    const bool is_filling = is_due();
    if (!std::is_sorted(added_.begin(), added_.end())) {
      radix_sort(added_, key_bits_);
    }
    apply(added_);
    discard(added_);
    // Growing by doubling could take twice the memory that a batch needs.
    added_.reserve(is_filling ? batch_size() : 0);
  }
  if (!changed_.empty()) {
    apply(changed_.sorted(arena()));
    changed_.clear();
  }
}

template <class Change>
void Fingerprints::apply(const Vector<Change>& sorted) {
  // Searching for one key's place takes about as long as merging this many keys.
  constexpr size_t kSearchCost = 32;
  const bool splices = sorted.size() < size_ / kSearchCost;
  Output output(*this, std::max(size_, sorted.size()), size_ + sorted.size());
  if (splices) {
    splice_into(output, sorted);
  } else {
    vectorized([&] { merge_into(output, sorted); });
  }
  index_.clear();
  coded_ = output.finish();
  size_ = parts().keys.size();
}

template <class Change>
void Fingerprints::merge_into(Output& output, const Vector<Change>& sorted) const {
  const Change* next = sorted.data();
  const Change* end = next + sorted.size();
  const auto put_changes_below = [&](uint64_t limit) {
    while (next != end && as_change(*next).key < limit) {
      const uint64_t key = as_change(*next).key;
      output.put(key, take_changes(next, end, key));
    }
  };
  for_each([&](uint64_t key, uint64_t copies) {
    put_changes_below(key);
    output.put(key, copies + take_changes(next, end, key));
  });
  put_changes_below(UINT64_MAX);
}

template <class Change>
void Fingerprints::splice_into(Output& output, const Vector<Change>& sorted) const {
  const Parts list = parts();
  Packed::Cursor extra_copies(list.extra_copies);
  KeyList::Position copied;
  for (const Change *next = sorted.data(), *end = next + sorted.size(); next != end;) {
    const uint64_t key = as_change(*next).key;
    const KeyList::Position place = list.keys.find(key);
    output.splice(list, copied, place, extra_copies);
    output.put(key, (place.is_there ? 1 + extra_copies.next() : 0) + take_changes(next, end, key));
    copied = {place.index + (place.is_there ? 1 : 0), place.bucket};
  }
  output.splice(list, copied, list.keys.end(), extra_copies);
}

void Fingerprints::write(Writer& writer) const {
  if (repeats_ == kCountedApart) {
    write_with_repeats_apart(writer);
  } else if (coded_.empty()) {
    writer.varint(0);
  } else {
    writer.bytes(coded_);
  }
}

void Fingerprints::write_with_repeats_apart(Writer& writer) const {
  Reader reader{Bytes(coded_)};
  const Region start = reader.rest();
  const KeyList keys(reader, key_bits_, SIZE_MAX);
  writer.bytes(reader.since(start).load());
  Vector<Counted> repeats(writer.arena());
  Packed::Cursor(Packed(reader, keys.size()))
      .for_each_nonzero(size_, [&](size_t index, uint64_t extra) {
        repeats.push_back({index, extra});
      });
  CountedList::write(writer, repeats, width_of(size_));
}

void Fingerprints::verify() const {
  Output output(*this, size_, size_);
  for_each([&](uint64_t key, uint64_t copies) { output.put(key, copies); });
  require(coded_.empty() || output.finish() == coded_,
          "Its list does not agree with its directory.");
}

}  // namespace sketch
