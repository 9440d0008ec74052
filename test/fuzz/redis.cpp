#include "core/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (sketch::hll::is_redis({data, size})) {
    sketch::test::exercise_import({data, size});
  }
  return 0;
}
