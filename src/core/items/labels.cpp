#include "core/items/labels.h"

#include "core/base/sorting.h"
#include "core/format/packed.h"
#include "core/items/hash.h"
#include "core/items/number.h"

namespace sketch {
namespace {

// The label of a number or a text gives its canonical bytes, so its hash needn't be stored.
bool implies_hash(Family family) { return is_text(family) || family == Family::kNumber; }

uint64_t hash_of_number(Bytes label, Vector<uint8_t>& buffer) {
  buffer.clear();
  put_number(text_of(label), [&](Bytes part) { append(buffer, part); });
  return hash_bytes(buffer);
}

// Most comparisons are decided by the first eight bytes that the texts don't all share.
Vector<uint32_t> order_of(const Vector<Bytes>& texts, const Vector<Labels::Named>& entries) {
  size_t common = kMostSharedBytes;
  for (const Bytes text : texts) {
    common = shared_prefix(texts.front().first(std::min(common, texts.front().size())), text);
  }
  Vector<std::pair<uint64_t, uint32_t>> heads(texts.size(), texts.get_allocator());
  for (size_t i = 0; i < texts.size(); ++i) {
    uint64_t head = 0;
    copy_bytes(texts[i].subspan(common, std::min(texts[i].size() - common, sizeof head)), &head);
    heads[i] = {__builtin_bswap64(head), i};
  }
  sort(heads, [&](const auto& a, const auto& b) {
    if (a.first != b.first) [[likely]] {
      return a.first < b.first;
    }
    return std::pair(text_of(texts[a.second]), entries[a.second].key) <
           std::pair(text_of(texts[b.second]), entries[b.second].key);
  });
  Vector<uint32_t> order(texts.size(), texts.get_allocator());
  std::transform(heads.begin(), heads.end(), order.begin(), [](auto each) { return each.second; });
  return order;
}

}  // namespace

void Labels::grow(size_t more) {
  if (more > kMaxSketchBytes || pool_.size() + more > kMaxBytes) {
    throw Error(Fault::kTooLarge, "items are too long to list")
        .with_detail("One may take 256 MB, and all that a sketch tracks at a time 1 GB.")
        .with_hint("Use a smaller capacity or k, or shorter items.");
  }
  Vector<uint8_t> larger(pool_.get_allocator());
  larger.reserve(
      std::clamp<size_t>(std::max(pool_.size() + more, 2 * pool_.size()), 64, kMaxBytes));
  append(larger, pool_);
  pool_.swap(larger);
}

Vector<Bytes> Labels::texts_of(const Vector<Named>& entries) const {
  Vector<Bytes> unprinted(entries.get_allocator());
  for (const Named& entry : entries) {
    if (!entry.label.is_printed) {
      unprinted.push_back((*this)[entry.label].bytes);
    }
  }
  if (!unprinted.empty()) {
    printer_->print(unprinted);
  }
  Vector<Bytes> texts(entries.get_allocator());
  texts.reserve(entries.size());
  auto printed = unprinted.begin();
  for (const Named& entry : entries) {
    texts.push_back(entry.label.is_printed ? (*this)[entry.label].bytes : *printed++);
  }
  return texts;
}

// Each label is stored as the length of the prefix that it shares with the one before, and the
// rest.
Vector<uint32_t> Labels::write_sorted(Writer& writer, Family family,
                                      const Vector<Named>& entries) const {
  const Vector<Bytes> texts = texts_of(entries);
  Vector<uint32_t> order = order_of(texts, entries);

  Vector<uint64_t> shared(order.size(), writer.arena());
  Vector<uint64_t> own(order.size(), writer.arena());
  for (size_t i = 0; i < order.size(); ++i) {
    shared[i] = i == 0 ? 0 : shared_prefix(texts[order[i]], texts[order[i - 1]]);
    own[i] = texts[order[i]].size() - shared[i];
  }
  writer.varint(order.size());
  Packed::write(writer, shared);
  Packed::write(writer, own);
  for (size_t i = 0; i < order.size(); ++i) {
    writer.bytes(texts[order[i]].subspan(shared[i]));
  }
  if (!implies_hash(family)) {
    for (const uint32_t index : order) {
      writer.fixed(entries[index].key);
    }
  }
  return order;
}

Vector<Labels::Named> Labels::read(Reader& reader, Family family, size_t max_count) {
  Arena* arena = pool_.get_allocator().arena();
  const size_t count = reader.varint_in(0, std::min(max_count, reader.remaining()));
  const Vector<uint64_t> shared = Packed(reader, count).unpack(arena);
  const Vector<uint64_t> own = Packed(reader, count).unpack(arena);
  size_t own_bytes = 0;
  size_t all_bytes = 0;
  for (size_t i = 0; i < count; ++i) {
    require(shared[i] <= (i == 0 ? 0 : std::min(shared[i - 1] + own[i - 1], kMostSharedBytes)) &&
                own[i] <= kMaxSketchBytes,
            "An item's length is out of range.");
    own_bytes += own[i];
    all_bytes += shared[i] + own[i];
  }
  Bytes rest = reader.take(own_bytes).load();
  require(all_bytes <= kMaxBytes, "Its items are too long.");
  pool_.resize(all_bytes);

  Vector<Named> entries(count, arena);
  Bytes previous;
  size_t offset = 0;
  for (size_t i = 0; i < count; ++i) {
    poll_at(i);
    copy_bytes(previous.first(shared[i]), pool_.data() + offset);
    copy_bytes(rest.first(own[i]), pool_.data() + offset + shared[i]);
    rest = rest.subspan(own[i]);
    previous = Bytes(pool_).subspan(offset, shared[i] + own[i]);
    entries[i].label = {static_cast<uint32_t>(offset), static_cast<uint32_t>(previous.size()), 1};
    offset += previous.size();
  }

  const Region hashes = reader.take(implies_hash(family) ? 0 : count * sizeof(uint64_t));
  Vector<uint8_t> buffer(arena);
  for (size_t i = 0; i < count; ++i) {
    const Bytes label = (*this)[entries[i].label].bytes;
    if (!implies_hash(family)) {
      entries[i].key = hashes.at<uint64_t>(i);
    } else {
      entries[i].key = is_text(family) ? hash_bytes(label) : hash_of_number(label, buffer);
    }
  }
  return entries;
}

void verify_label(Bytes text) {
  require(text_of(text).find('\0') == std::string_view::npos, "An item has a zero byte.");
}

}  // namespace sketch
