#include "host.h"

#include <algorithm>
#include <cstdlib>

namespace sketch {

struct Arena {};

test::Host& test::the_host() {
  static Host host;
  return host;
}

Arena* test::arena() {
  static Arena only;
  return &only;
}

void* host::allocate(Arena* /*arena*/, size_t bytes) noexcept {
  test::Host& host = test::the_host();
  host.largest_request = std::max(host.largest_request, bytes);
  if (host.allocations_left-- == 0) {
    return nullptr;
  }
  ++host.live_blocks;
  return std::malloc(bytes);
}

void host::release(void* memory) noexcept {
  --test::the_host().live_blocks;
  std::free(memory);
}

void host::poll() {
  if (test::the_host().polls_left-- == 0) {
    throw test::Cancelled();
  }
}

Phrase host::call_of(Verb /*verb*/, const char* type, const Phrase& parameters) {
  return phrase("%s(%s)", type, parameters.data());
}

const char* host::infinity() { return "infinity"; }

}  // namespace sketch
