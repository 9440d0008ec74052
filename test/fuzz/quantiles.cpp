#include "core/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  sketch::test::exercise<sketch::Quantiles>({data, size});
  return 0;
}
