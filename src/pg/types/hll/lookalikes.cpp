// Values that are often taken for a sketch. None of them starts as any real format does.

#include "pg/types/hll/binding.h"

namespace sketch::pg {
namespace {

// DUMP writes a zero for the type of a string, and then its lengths. Even a compressed string
// starts with its first bytes as they are.
bool is_redis_dump(Bytes value) {
  constexpr size_t kLongestPrefix = 13;
  for (size_t start = 2; start <= kLongestPrefix && start < value.size(); ++start) {
    if (value[0] == 0 && hll::is_redis(value.subspan(start))) {
      return true;
    }
  }
  return false;
}

// These are the first three bytes of DataSketches' list, set and dense forms.
bool is_datasketches_base64(std::string_view text) {
  text.remove_prefix(text.starts_with('"') ? 1 : 0);
  return text.starts_with("AgEH") || text.starts_with("AwEH") || text.starts_with("CgEH");
}

bool is_decimal(std::string_view text) {
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

[[noreturn]] void refuse_as(const char* detail, const char* hint) {
  refuse_value(
      kKindOf<Hll>,
      Error(Fault::kBadBytes, "no sketch").with_detail("%s", detail).with_hint("%s", hint));
}

}  // namespace

void refuse_lookalike(Bytes value) {
  if (is_redis_dump(value)) {
    refuse_as("It is the output of Redis's DUMP.", "Read the key with GET instead.");
  }
  if (is_datasketches_base64(text_of(value))) {
    refuse_as("It is a DataSketches sketch in base64, as Druid shows one.",
              R"(Write decode(btrim(value, '"'), 'base64')::hll.)");
  }
  if (is_decimal(text_of(value))) {
    refuse_as("It is a number.", "To add a hash with ||, write $1::hll_hashval.");
  }
}

}  // namespace sketch::pg
