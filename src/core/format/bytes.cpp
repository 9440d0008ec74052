#include "core/format/bytes.h"

#include <algorithm>

namespace sketch {

void Reader::read_ahead() {
  // This many bytes cover any header, and are less than one TOAST chunk.
  constexpr size_t kAhead = 1024;
  ahead_ = value_.part(position_, std::clamp<size_t>(remaining(), 1, kAhead)).load();
}

void Writer::varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    byte(value | 0x80);
  }
  byte(value);
}

void Writer::grow(size_t more) {
  const size_t needed = output_.size() + more;
  if (needed > kMaxSketchBytes) {
    throw Error(Fault::kTooLarge, "sketch would exceed 256 MB")
        .with_hint("Use smaller parameters or shorter items, or split the items between sketches.");
  }
  Vector<uint8_t> larger(arena());
  larger.reserve(std::min(std::max(needed + needed / 8, 2 * output_.size()), kMaxSketchBytes));
  append(larger, output_);
  output_.swap(larger);
}

}  // namespace sketch
