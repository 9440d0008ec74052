#include "core/sample/string_list.h"

namespace sketch::sample {

StringList::StringList(Reader& reader, Family family, size_t size)
    : size_(size),
      prefix_(reader.take(reader.varint_in(0, kMostSharedBytes))),
      suffix_(reader.take(reader.varint_in(0, kMostSharedBytes))),
      shortest_(reader.varint_in(0, kMaxSketchBytes)),
      extra_lengths_(reader, size),
      hashes_(reader.take(is_kept_canonical(family) ? 0 : size * sizeof(uint64_t))),
      middles_(reader.rest()) {}

void StringList::write(Writer& writer, Family family, const Vector<Bytes>& items,
                       const Vector<Labels::Named>& entries) {
  const Bytes first = items.front();
  Bytes prefix = first;
  size_t shortest = first.size();
  size_t steps = 0;
  for (const Bytes item : items) {
    poll_at(steps++);
    prefix = prefix.first(shared_prefix(prefix, item));
    shortest = std::min(shortest, item.size());
  }
  Bytes suffix = first.last(std::min(shortest - prefix.size(), kMostSharedBytes));
  for (const Bytes item : items) {
    poll_at(steps++);
    suffix = suffix.last(std::mismatch(suffix.rbegin(), suffix.rend(), item.rbegin()).first -
                         suffix.rbegin());
  }

  for (const Bytes shared : {prefix, suffix}) {
    writer.varint(shared.size());
    writer.bytes(shared);
  }
  const size_t shared_size = prefix.size() + suffix.size();
  writer.varint(shortest - shared_size);
  Packed::write(writer, items, [&](Bytes item) { return item.size() - shortest; });
  if (!is_kept_canonical(family)) {
    for (const Labels::Named& entry : entries) {
      writer.fixed(entry.key);
    }
  }
  for (const Bytes item : items) {
    poll_at(steps++);
    writer.bytes(item.subspan(prefix.size(), item.size() - shared_size));
  }
}

}  // namespace sketch::sample
