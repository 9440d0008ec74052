#include "core/items/family.h"

#include <charconv>

#include "core/items/hash.h"

namespace sketch {
namespace {

constexpr size_t kMaxCodes = 12;
// A longer sequence is stored as its hash, with this bit set.
constexpr uint64_t kDigestBit = uint64_t{1} << 63;

constexpr std::array kScalarNames = {
    "number", "float",  "text",        "network",     "boolean",  "bytea",   "uuid",
    "date",   "time",   "timestamp",   "timestamptz", "interval", "macaddr", "oid",
    "jsonb",  "citext", "hll_hashval", "text",        "text",     "money"};

class NameParser {
 public:
  explicit NameParser(Family family) : codes_(static_cast<uint64_t>(family)) {
    if ((codes_ & kDigestBit) != 0) {
      // Six hex digits of the digest are enough to tell two families apart in a message.
      say("wide row #");
      std::to_chars(&name_.at(length_), &name_.back(), codes_ & 0xffffff, 16);
      valid_ = true;
    } else {
      is_whole_ = codes_ < 1U << kCodeBits;
      valid_ = parse() && codes_ == 0;
    }
  }

  bool valid() const { return valid_; }
  const FamilyName& name() const { return name_; }

 private:
  Family peek() const { return Family{codes_ % (1U << kCodeBits)}; }

  Family take() {
    const Family code = peek();
    codes_ >>= kCodeBits;
    return code;
  }

  void say(std::string_view words) {
    length_ += words.copy(&name_.at(length_), name_.size() - 1 - length_);
  }

  bool parse() {
    const Family code = take();
    if (code == Family::kArrayOf || code == Family::kRangeOf || code == Family::kMultirangeOf) {
      say(code == Family::kArrayOf   ? "array of "
          : code == Family::kRangeOf ? "range of "
                                     : "multirange of ");
      return parse();
    }
    if (code == Family::kCompositeStart) {
      say("row(");
      for (const char* separator = ""; peek() != Family::kCompositeEnd; separator = ", ") {
        say(separator);
        if (!parse()) {
          return false;
        }
      }
      take();
      say(")");
      return true;
    }
    if (code == Family::kForeign) {
      say("integer, text or bytea");
      return false;
    }
    const size_t index = static_cast<size_t>(code) - 1;
    if (index >= kScalarNames.size() || (ignores_padding(code) && !is_whole_)) {
      return false;
    }
    say(kScalarNames[index]);
    return true;
  }

  uint64_t codes_;
  FamilyName name_{};
  size_t length_ = 0;
  // Only a whole item can be padded text. Within a composite or an array, all text is plain.
  bool is_whole_ = false;
  bool valid_ = false;
};

}  // namespace

Family compose_family(Bytes codes) {
  if (codes.size() > kMaxCodes) {
    return Family{hash_bytes(codes) | kDigestBit};
  }
  uint64_t packed = 0;
  for (size_t i = 0; i < codes.size(); ++i) {
    packed |= uint64_t{codes[i]} << (i * kCodeBits);
  }
  return Family{packed};
}

Family elements_of(Family array) {
  const Family elements{(number_of(array) & ~kDigestBit) >> kCodeBits};
  return array == family_within(Family::kArrayOf, elements) ? elements : Family::kNone;
}

bool is_valid(Family family) { return NameParser(family).valid(); }

Version version_with(Family family) {
  // No reader looks inside a digest, so it needs no later version.
  uint64_t codes = (number_of(family) & kDigestBit) == 0 ? number_of(family) : 0;
  for (; codes != 0; codes >>= kCodeBits) {
    const Family code{codes % (1U << kCodeBits)};
    if (code >= Family::kPaddedText && code <= Family::kForeign) {
      return kFamilyVersion;
    }
  }
  return kFirstVersion;
}

FamilyName name_of(Family family) { return NameParser(family).name(); }

void refuse_item(const char* type, Family held, Family offered) {
  throw Error(Fault::kWrongType, "%s holds %s items, not %s items", type, name_of(held).data(),
              name_of(offered).data())
      .with_hint("Convert the item to the type that the sketch was built from.")
      .with_facts(WrongItem{type, held, offered});
}

Family common_family(const char* type, Family a, Family b) {
  if (are_comparable(a, b)) {
    return a == b ? a : Family::kMixedText;
  }
  throw Error(Fault::kWrongType, "cannot combine %s of %s items with %s of %s items", type,
              name_of(a).data(), type, name_of(b).data())
      .with_hint("Convert the items to one type when building them.")
      .with_facts(FamiliesDiffer{a, b});
}

}  // namespace sketch
