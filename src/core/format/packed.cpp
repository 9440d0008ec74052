#include "core/format/packed.h"

#include <functional>
#include <numeric>

#include "core/base/vectorized.h"

namespace sketch {
namespace {

constexpr size_t kBlockSize = 32;
constexpr size_t kBlocksPerSection = 64;

size_t blocks_for(size_t size) { return (size + kBlockSize - 1) / kBlockSize; }

template <class T>
std::span<T> block_of(std::span<T> values, size_t block) {
  const std::span<T> rest = values.subspan(block * kBlockSize);
  return rest.first(std::min(rest.size(), kBlockSize));
}

unsigned checked_width(uint8_t width) {
  require(width < 64, "A count is too wide.");
  return width;
}

}  // namespace

Packed::Packed(Reader& reader, size_t size) : size_(size) {
  if (size == 0) {
    return;
  }
  const size_t last = blocks_for(size) - 1;
  directory_ = reader.take(last / kBlocksPerSection * sizeof(uint32_t));
  widths_ = reader.take(last + 1);
  const Block block = locate(last);
  values_ = reader.take(bytes_for(block.offset + (size - last * kBlockSize) * block.width));
}

void Packed::write(Writer& writer, std::span<const uint64_t> values) {
  Vector<uint8_t> widths(blocks_for(values.size()), writer.arena());
  uint32_t width_so_far = 0;
  for (size_t block = 0; block < widths.size(); ++block) {
    if (block > 0 && block % kBlocksPerSection == 0) {
      writer.fixed(width_so_far);
    }
    const auto members = block_of(values, block);
    widths[block] = width_of(std::reduce(members.begin(), members.end(), 0UL, std::bit_or()));
    width_so_far += widths[block];
  }
  writer.bytes(widths);
  BitWriter bits(writer);
  for (size_t block = 0; block < widths.size(); ++block) {
    poll_at(block);
    const unsigned width = widths[block];
    for (const uint64_t value : block_of(values, block)) {
      bits.put(value, width);
    }
  }
  bits.finish();
}

Packed::Block Packed::locate(size_t block) const {
  const size_t section = block / kBlocksPerSection;
  const size_t before = section == 0 ? 0 : directory_.at<uint32_t>(section - 1);
  const Bytes widths =
      widths_.part(section * kBlocksPerSection, block % kBlocksPerSection + 1).load();
  const size_t within = std::accumulate(widths.begin(), widths.end() - 1, 0U);
  return {(before + within) * kBlockSize, checked_width(widths.back())};
}

uint64_t Packed::operator[](size_t index) const {
  const Block block = locate(index / kBlockSize);
  const size_t offset = block.offset + index % kBlockSize * block.width;
  return bits_at(load_bits(values_, offset, block.width), offset % 8, block.width);
}

Vector<uint64_t> Packed::unpack(Arena* arena) const {
  Vector<uint64_t> values(size_, arena);
  vectorized([all = std::span(values), widths = widths_.load(), bits = values_.load()] {
    size_t offset = 0;
    for (size_t block = 0; block < widths.size(); ++block) {
      poll_at(block);
      const unsigned width = checked_width(widths[block]);
      for (uint64_t& value : block_of(all, block)) {
        value = bits_at(bits, offset, width);
        offset += width;
      }
    }
  });
  return values;
}

}  // namespace sketch
