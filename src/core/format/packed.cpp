#include "core/format/packed.h"

#include <functional>
#include <numeric>

#include "core/base/vectorized.h"

namespace sketch {
namespace {

template <class T>
std::span<T> block_at(std::span<T> values, size_t start, size_t size) {
  return values.subspan(start, std::min(values.size() - start, size));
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
  const size_t last = (size - 1) / kBlockSize;
  directory_ = reader.take(last / kBlocksPerSection * sizeof(uint32_t));
  widths_ = reader.take(last + 1);
  const Block block = locate(last);
  values_ = reader.take(bytes_for(block.offset + (size - last * kBlockSize) * block.width));
}

void Packed::write(Writer& writer, std::span<const uint64_t> values) {
  Builder builder(writer.arena());
  for (size_t start = 0; start < values.size(); start += kBlockSize) {
    builder.put_block(block_at(values, start, kBlockSize));
  }
  builder.finish(writer);
}

void Packed::Builder::put_zeros_until(size_t size) {
  size_t count = size - this->size();
  for (; count > 0 && filled_ > 0; --count) {
    put(0);
  }
  widths_.resize(widths_.size() + count / kBlockSize, 0);
  for (count %= kBlockSize; count > 0; --count) {
    put(0);
  }
}

void Packed::Builder::put_block(std::span<const uint64_t> block) {
  poll_at(widths_.size());
  const unsigned width = width_of(std::reduce(block.begin(), block.end(), 0UL, std::bit_or()));
  widths_.push_back(width);
  for (size_t i = 0; i < block.size() && width > 0; ++i) {
    bits_.put(block[i], width);
  }
}

void Packed::Builder::finish(Writer& writer) {
  if (filled_ > 0) {
    put_block(std::span(block_).first(filled_));
  }
  bits_.finish();
  uint32_t width_so_far = 0;
  for (size_t end = kBlocksPerSection; end < widths_.size(); end += kBlocksPerSection) {
    width_so_far = std::accumulate(&widths_[end - kBlocksPerSection], &widths_[end], width_so_far);
    writer.fixed(width_so_far);
  }
  writer.bytes(widths_);
  writer.bytes(values_.written());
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
      for (uint64_t& value : block_at(all, block * kBlockSize, kBlockSize)) {
        value = bits_at(bits, offset, width);
        offset += width;
      }
    }
  });
  return values;
}

}  // namespace sketch
