#include "core/format/key_list.h"

#include "core/base/vectorized.h"

namespace sketch {
namespace {

// The offset just after the `count`-th zero from `offset` on.
size_t skip_zeros(Bytes bytes, size_t offset, size_t count) {
  for (; count > 0; offset += kWindowBits) {
    uint64_t zeros = low_bits(~window_at(bytes, offset), kWindowBits);
    const size_t here = std::popcount(zeros);
    if (here >= count) {
      for (; count > 1; --count) {
        zeros &= zeros - 1;
      }
      return offset + std::countr_zero(zeros) + 1;
    }
    count -= here;
  }
  return offset;
}

}  // namespace

KeyList::KeyList(size_t size, unsigned key_bits) : size_(size) {
  if (size > 0) {
    const unsigned bucket_bits = std::min(width_of(size - 1), key_bits);
    buckets_ = size_t{1} << bucket_bits;
    low_width_ = key_bits - bucket_bits;
  }
}

KeyList::KeyList(Reader& reader, unsigned key_bits, size_t max_size)
    : KeyList(reader.varint_in(0, std::min(max_size, 8 * reader.remaining())), key_bits) {
  if (size_ > 0) {
    directory_ = reader.take((sections() - 1) * sizeof(uint32_t));
    sizes_ = reader.take(bytes_for(size_ + buckets_));
    lows_ = reader.take(bytes_for(size_ * low_width_));
  }
}

void KeyList::write_keys(Writer& writer, std::span<const uint64_t> keys, unsigned key_bits) {
  const KeyList shape(keys.size(), key_bits);
  writer.varint(keys.size());
  for (size_t section = 1; section < shape.sections(); ++section) {
    const uint64_t first_key = section * kBucketsPerSection << shape.low_width_;
    writer.fixed<uint32_t>(std::lower_bound(keys.begin(), keys.end(), first_key) - keys.begin());
  }
  BitWriter bits(writer);
  uint64_t bucket = 0;
  for (const uint64_t key : keys) {
    bits.unary((key >> shape.low_width_) - bucket);
    bucket = key >> shape.low_width_;
  }
  bits.zeros(shape.buckets_ - bucket);
  bits.finish();
  for (const uint64_t key : keys) {
    bits.put(low_bits(key, shape.low_width_), shape.low_width_);
  }
  bits.finish();
}

size_t KeyList::keys_before(size_t section) const {
  if (section == 0) {
    return 0;
  }
  return section < sections() ? directory_.at<uint32_t>(section - 1) : size_;
}

std::optional<size_t> KeyList::index_of(uint64_t key) const {
  if (size_ == 0) {
    return std::nullopt;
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
    if (bits_at(low, index * low_width_ % 8, low_width_) == low_bits(key, low_width_)) {
      return index < size_ ? std::optional(index) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace sketch
