// What stands in for the server: it counts allocations, and can fail one or cancel the work.
#pragma once

#include <cstdint>

#include "core/base/host.h"

namespace sketch::test {

struct Cancelled {};

struct Host {
  int64_t live_blocks = 0;
  size_t largest_request = 0;
  // Each counts down, and the call that finds it at 0 fails.
  int64_t allocations_left = -1;
  int64_t polls_left = -1;
};

Host& the_host();
Arena* arena();

}  // namespace sketch::test
