#include "core/sample/kept_item.h"

#include <cinttypes>

#include "core/format/bits.h"
#include "core/items/labels.h"
#include "core/items/number.h"

namespace sketch::sample {
namespace {

constexpr size_t kUuidBytes = 16;

Phrase uuid_text(Bytes uuid) {
  const uint64_t high = __builtin_bswap64(load_as<uint64_t>(uuid.data()));
  const uint64_t low = __builtin_bswap64(load_as<uint64_t>(&uuid[sizeof high]));
  return phrase("%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64, high >> 32,
                low_bits(high >> 16, 16), low_bits(high, 16), low >> 48, low_bits(low, 48));
}

}  // namespace

Bytes label_of(Family family, Bytes kept, Phrase& buffer) {
  if (family == Family::kUuid) {
    require(kept.size() == kUuidBytes, "A uuid has the wrong length.");
    buffer = uuid_text(kept);
  } else if (is_bigint(family, kept)) {
    *std::to_chars(buffer.begin(), buffer.end(), load_as<int64_t>(kept.data())).ptr = '\0';
  } else {
    return family == Family::kNumber ? decimal_in(kept) : kept;
  }
  return bytes_of(std::string_view(buffer.data()));
}

void verify_item(Family family, Bytes kept) {
  Phrase buffer;
  verify_label(label_of(family, kept, buffer));
}

}  // namespace sketch::sample
