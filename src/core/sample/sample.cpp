#include "core/sample/sample.h"

#include <functional>

#include "core/items/number.h"

namespace sketch {

Sample::View::View(const Header<SampleParameters>& header, Reader& reader)
    : Header(header),
      rate_(reader.varint()),
      size_(reader.varint_in(rate_.keeps_all() ? 1 : parameters_.k,
                             std::min<size_t>(parameters_.k, 8 * reader.remaining()))),
      weights_(reader, size_),
      items_(reader.varint_in(0, 1) == 1 ? Items(sample::IntegerList(reader, size_))
                                         : Items(sample::StringList(reader, family_, size_))) {}

size_t Sample::View::count_from(int64_t weight) const {
  if (weight <= 0) {
    return size_;
  }
  size_t count = 0;
  Packed::Cursor(weights_).for_each_nonzero(size_, [&](size_t /*index*/, uint64_t each) {
    count += each >= static_cast<uint64_t>(weight) ? 1 : 0;
  });
  return count;
}

Sample::Sample(Arena* arena, SampleParameters parameters)
    : Summary(parameters), entries_(arena), items_(arena) {}

Sample::Sample(Arena* arena, const View& view) : Sample(arena, view.parameters()) {
  family_ = view.family();
  rate_ = view.rate_;
  entries_.reserve(view.size_);
  view.for_each(arena, [&](uint64_t hash, uint64_t weight, Bytes item) {
    require(rate_.keeps(hash) && (entries_.empty() || hash > entries_.end()[-1].key),
            "Its items are out of order.");
    entries_.append({{hash, items_.add({item})}, weight});
    return true;
  });
}

[[gnu::noinline]] void Sample::insert(uint64_t hash, uint64_t weight, const Label& kept) {
  entries_.find_or_add(hash, [&] { return Entry{{hash, items_.add(kept)}, weight}; });
  if (size() >= parameters_.working_size()) {
    settle();
  }
}

void Sample::settle() {
  Vector<uint64_t> hashes(arena());
  hashes.reserve(size());
  entries_.for_each([&](const Entry& entry) {
    if (rate_.keeps(entry.key)) {
      hashes.push_back(entry.key);
    }
  });
  if (hashes.size() > parameters_.k) {
    rate_ = sample::Rate(select(hashes, parameters_.k, std::less()));
  } else if (hashes.size() == size()) {
    return;
  }
  entries_.retain([&](const Entry& entry) { return rate_.keeps(entry.key); });
  items_.keep_only(entries_);
}

// Beyond either threshold, one side may have lost some of an item's weight.
void Sample::coarsen_to(SampleParameters parameters, sample::Rate rate) {
  parameters_.k = std::min(parameters_.k, parameters.k);
  rate_ = lower_of(rate_, rate);
}

void Sample::merge(const Sample& other) {
  coarsen_to(other.parameters_, other.rate_);
  other.entries_.for_each([&](const Entry& entry) {
    if (rate_.keeps(entry.key)) {
      count(entry.key, entry.weight, [&] { return other.items_[entry.label]; });
    }
  });
}

[[gnu::flatten]] bool Sample::try_merge(const View& view, Arena* scratch) {
  coarsen_to(view.parameters(), view.rate_);
  // Samples of much the same items list them in the same order, so the next entry is a good guess.
  Entry* guess = nullptr;
  view.for_each(scratch, [this, guess](uint64_t hash, uint64_t weight, Bytes item) mutable {
    if (!rate_.keeps(hash)) {
      return false;
    }
    Entry* entry = guess != nullptr && guess->key == hash ? guess : entries_.find(hash);
    if (entry == nullptr) {
      guess = nullptr;
      insert(hash, weight, {item});
    } else {
      add_weight(*entry, weight);
      guess = entry != &entries_.end()[-1] ? entry + 1 : nullptr;
    }
    return true;
  });
  return true;
}

void Sample::resize(SampleParameters parameters) {
  if (!is_small() && parameters.k > parameters_.k) {
    throw Error(Fault::kBadParameter, "cannot raise the k of this sample from %u to %u",
                parameters_.k, parameters.k)
        .with_detail("The sample has left items out, and they can't be recovered.")
        .with_hint("Build it again from its items.");
  }
  parameters_ = parameters;
  settle();
}

void Sample::write(Writer& writer) const {
  const Vector<Entry> sorted = entries_.sorted(writer.arena());
  const Vector<Labels::Named> named(sorted.begin(), sorted.end(), writer.arena());
  writer.varint(rate_.threshold());
  writer.varint(sorted.size());
  Packed::write(writer, sorted, [](const Entry& entry) { return entry.weight; });
  const Vector<Bytes> items = items_.texts_of(named);
  const bool are_integers =
      std::all_of(items.begin(), items.end(), [&](Bytes item) { return is_bigint(family_, item); });
  writer.varint(are_integers ? 1 : 0);
  if (are_integers) {
    sample::IntegerList::write(writer, items);
  } else {
    sample::StringList::write(writer, family_, items, named);
  }
}

void Sample::verify() const {
  entries_.for_each(
      [&](const Entry& entry) { sample::verify_item(family_, items_[entry.label].bytes); });
}

}  // namespace sketch
