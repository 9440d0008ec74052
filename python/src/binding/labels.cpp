// The text of items, as PostgreSQL's output functions write it.

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <ctime>

#include "binding/canonical.h"
#include "core/sample/kept_item.h"

namespace sketch::python {
namespace {

// True if a number such as 1e+23 lies halfway between two doubles.
bool is_halfway(std::string_view scientific) {
  const size_t mark = scientific.find('e');
  int power_of_ten = std::stoi(std::string(scientific.substr(mark + 1))) + 1;
  uint128 odd_part = 0;
  for (const char digit : scientific.substr(0, mark)) {
    if (digit >= '0') {
      odd_part = 10 * odd_part + (digit - '0');
      --power_of_ten;
    }
  }
  // Halfway numbers have one bit more than a double.
  constexpr uint128 kLeast = uint128{1} << 53;
  for (; power_of_ten > 0 && odd_part >> 120 == 0; --power_of_ten) {
    odd_part *= 5;
  }
  while (odd_part % 2 == 0) {
    odd_part /= 2;
  }
  return power_of_ten == 0 && odd_part >= kLeast && odd_part < 2 * kLeast;
}

// The server writes the fewest digits that are nearer to this double than to any other.
std::string float_text(double value) {
  if (!std::isfinite(value)) {
    return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
  }
  const bool is_plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  Phrase text{};
  std::to_chars(text.begin(), text.end(), value,
                is_plain ? std::chars_format::fixed : std::chars_format::scientific);
  while (!is_plain && is_halfway(text.data())) {
    const auto digits = std::count_if(text.begin(), std::find(text.begin(), text.end(), 'e'),
                                      [](char each) { return each >= '0'; });
    text = phrase("%.*e", static_cast<int>(digits), value);
  }
  return text.data();
}

std::string time_text(Family family, int64_t count) {
  const bool is_date = family == Family::kDate;
  const int64_t fraction =
      is_date ? 0
              : (count % kMicrosecondsInASecond + kMicrosecondsInASecond) % kMicrosecondsInASecond;
  const time_t seconds =
      kEpochDay * kSecondsInADay +
      (is_date ? count * kSecondsInADay : (count - fraction) / kMicrosecondsInASecond);
  tm parts{};
  gmtime_r(&seconds, &parts);
  const int year = parts.tm_year + 1900;
  std::string text =
      phrase("%04d-%02d-%02d", year > 0 ? year : 1 - year, parts.tm_mon + 1, parts.tm_mday).data();
  if (!is_date) {
    text += phrase(" %02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec).data();
  }
  if (fraction > 0) {
    text += phrase(".%06" PRId64, fraction).data();
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text + (family == Family::kTimestamptz ? "+00" : "") + (year > 0 ? "" : " BC");
}

std::string network_text(Bytes canonical) {
  const size_t mask_length = canonical.front();
  const Bytes address = canonical.subspan(1);
  Phrase text{};
  inet_ntop(address.size() == sizeof(in_addr) ? AF_INET : AF_INET6, address.data(), text.data(),
            text.size());
  return text.data() + (mask_length < 8 * address.size() ? "/" + std::to_string(mask_length) : "");
}

std::string bytea_text(Bytes bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "\\x";
  for (const uint8_t byte : bytes) {
    text += {kDigits[byte / 16], kDigits[byte % 16]};
  }
  return text;
}

std::string text_of_other(Canonical item) {
  switch (item.family) {
    case Family::kFloat:
      return float_text(load_as<double>(item.bytes.data()));
    case Family::kBoolean:
      return item.bytes.front() != 0 ? "t" : "f";
    case Family::kBytea:
      return bytea_text(item.bytes);
    case Family::kNetwork:
      return network_text(item.bytes);
    default:
      return time_text(item.family, load_as<int64_t>(item.bytes.data()));
  }
}

}  // namespace

void check_listable(Canonical item) {
  if (item.bytes.size() > kMaxSketchBytes / (item.family == Family::kBytea ? 2 : 1) - 1024) {
    throw Error(Fault::kTooLarge, "an item of %zu bytes is too long to list", item.bytes.size())
        .with_detail("A sketch takes at most 256 MB, and lists bytes in hex.");
  }
  if (is_text(item.family) && text_of(item.bytes).find('\0') != std::string_view::npos) {
    throw Error(Fault::kBadParameter, "text with a zero character cannot be listed")
        .with_detail("PostgreSQL's text cannot hold one.");
  }
}

Bytes label_of(Canonical item, std::string& buffer) {
  if (is_text(item.family)) {
    return item.bytes;
  }
  Phrase digits;
  buffer = sample::is_kept_canonical(item.family)
               ? std::string(text_of(sample::label_of(item.family, item.bytes, digits)))
               : text_of_other(item);
  return bytes_of(buffer);
}

}  // namespace sketch::python
