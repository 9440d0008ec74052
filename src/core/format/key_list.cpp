#include "core/format/key_list.h"

#include "core/base/vectorized.h"

namespace sketch {

KeyList::KeyList(size_t size, unsigned key_bits) : size_(size) {
  if (size > 0) {
    const unsigned bucket_bits = std::min(width_of(size - 1), key_bits);
    buckets_ = size_t{1} << bucket_bits;
    low_width_ = key_bits - bucket_bits;
  }
}

KeyList::KeyList(Reader& reader, unsigned key_bits, size_t max_size)
    : KeyList(reader.varint_in(0, std::min(max_size, 8 * reader.remaining())), key_bits) {
  require(low_width_ < 64, "A list has too few keys for their range.");
  if (size_ > 0) {
    directory_ = reader.take((sections() - 1) * sizeof(uint32_t));
    sizes_ = reader.take(bytes_for(size_ + buckets_));
    lows_ = reader.take(bytes_for(size_ * low_width_));
  }
}

size_t KeyList::keys_before(size_t section) const {
  if (section == 0) {
    return 0;
  }
  return section < sections() ? directory_.at<uint32_t>(section - 1) : size_;
}

KeyList::Position KeyList::find(uint64_t key) const {
  if (size_ == 0) {
    return {};
  }
  const size_t bucket = key >> low_width_;
  const size_t section = bucket / kBucketsPerSection;
  const size_t first = keys_before(section);
  const size_t end = keys_before(section + 1);
  require(first <= end, "A list's directory is out of order.");

  const size_t start = section * kBucketsPerSection + first;
  const Bytes sizes =
      load_bits(sizes_, start, end - first + std::min(buckets_, kBucketsPerSection));
  const size_t earlier_buckets = bucket % kBucketsPerSection;
  size_t offset = vectorized([&] { return skip_zeros(sizes, start % 8, earlier_buckets); });

  size_t index = first + (offset - start % 8) - earlier_buckets;
  for (; bits_at(sizes, offset, 1) != 0; ++offset, ++index) {
    poll_at(index);
    const Bytes low = load_bits(lows_, index * low_width_, low_width_);
    const uint64_t listed = bits_at(low, index * low_width_ % 8, low_width_);
    if (listed >= low_bits(key, low_width_)) {
      return {index, bucket, listed == low_bits(key, low_width_) && index < size_};
    }
  }
  return {index, bucket, false};
}

KeyList::Builder::Builder(Arena* arena, unsigned key_bits, size_t expected, size_t most)
    : shape_(std::max<size_t>(expected, 1), key_bits),
      key_bits_(key_bits),
      sizes_((most + shape_.buckets_) / 64 + 2, 0, arena),
      lows_(most * shape_.low_width_ / 64 + 2, 0, arena) {}

void KeyList::Builder::splice(const KeyList& list, Position from, Position to) {
  require(from.index <= to.index && to.index <= list.size_, "A list is out of order.");
  const size_t keys = to.index - from.index;
  const auto copy = [](Bytes source, size_t start, size_t count, Vector<uint64_t>& words,
                       size_t offset) {
    require(offset + count < 64 * (words.size() - 1), "A list is out of order.");
    for (size_t done = 0; done < count; done += kWindowBits) {
      const unsigned width = std::min<size_t>(count - done, kWindowBits);
      or_bits(words.data(), offset + done, low_bits(window_at(source, start + done), width));
    }
  };
  const unsigned width = shape_.low_width_;
  copy(list.sizes_.load(), from.index + from.bucket, keys + to.bucket - from.bucket, sizes_,
       size_ + from.bucket);
  copy(list.lows_.load(), from.index * width, keys * width, lows_, size_ * width);
  size_ += keys;
}

void KeyList::Builder::finish(Writer& writer) const {
  if (size_ == 0) {
    writer.varint(0);
    return;
  }
  KeyList built = shape_;
  built.size_ = size_;
  built.sizes_ = bytes_of(sizes_.data(), sizes_.size()).first(bytes_for(size_ + shape_.buckets_));
  built.lows_ = bytes_of(lows_.data(), lows_.size()).first(bytes_for(size_ * shape_.low_width_));
  if (KeyList(size_, key_bits_).buckets_ != shape_.buckets_) {
    Builder right_size(writer.arena(), key_bits_, size_, size_);
    vectorized([&] { built.for_each([&](uint64_t key) { right_size.put(key); }); });
    return right_size.finish(writer);
  }
  writer.varint(size_);
  vectorized([&, sizes = built.sizes_.load()] {
    for (size_t section = 1, offset = 0; section < shape_.sections(); ++section) {
      offset = skip_zeros(sizes, offset, kBucketsPerSection);
      writer.fixed<uint32_t>(offset - section * kBucketsPerSection);
    }
  });
  writer.bytes(built.sizes_.load());
  writer.bytes(built.lows_.load());
}

}  // namespace sketch
