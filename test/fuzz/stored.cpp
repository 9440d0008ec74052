// The fuzzer of every type's stored values. It is linked once for each type, under that name.

#include <filesystem>

#include "core/exercise.h"

namespace sketch::test {
namespace {

using Exercise = bool (*)(Bytes value);

template <class... Types>
struct Exercises {
  static Exercise named(const std::string& name) {
    Exercise found = nullptr;
    ((found = name == kKindOf<Types>.name ? exercise<Types> : found), ...);
    insist(found != nullptr, "test/core/types.h has no entry for this type");
    return found;
  }
};

Exercise chosen = nullptr;

}  // namespace
}  // namespace sketch::test

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  using namespace sketch::test;
  chosen = AllTypes<Exercises>::named(std::filesystem::path(**arguments).filename());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  sketch::test::chosen({data, size});
  return 0;
}
