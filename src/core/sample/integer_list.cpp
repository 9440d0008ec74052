#include "core/sample/integer_list.h"

namespace sketch::sample {

IntegerList::IntegerList(Reader& reader, size_t size)
    : size_(size),
      least_(reader.varint()),
      width_(reader.varint_in(0, 64)),
      distances_(reader.take(bytes_for(size * width_))) {}

void IntegerList::write(Writer& writer, const Vector<Bytes>& items) {
  int64_t least = INT64_MAX;
  int64_t greatest = INT64_MIN;
  for (const Bytes item : items) {
    least = std::min(least, load_as<int64_t>(item.data()));
    greatest = std::max(greatest, load_as<int64_t>(item.data()));
  }
  const unsigned needed = width_of(static_cast<uint64_t>(greatest) - least);
  // One load reads a wider number only if it starts a byte.
  const unsigned width = needed > kWindowBits ? 64 : needed;
  writer.varint(least);
  writer.varint(width);
  BitWriter bits(writer);
  for (const Bytes item : items) {
    const uint64_t distance = load_as<uint64_t>(item.data()) - least;
    // The writer takes at most 63 bits at a time.
    bits.put(low_bits(distance, width / 2), width / 2);
    bits.put(distance >> width / 2, width - width / 2);
  }
  bits.finish();
}

}  // namespace sketch::sample
