#include "pg/generic/class_options.h"

#include <cfloat>

extern "C" {
#include <access/reloptions.h>
}

namespace sketch::pg {
namespace {

// The server fills each option in at an offset of this.
struct StoredOptions {
  int32 length;
  std::array<int, kMostParameters> integers;
  std::array<double, kMostParameters> reals;
};

}  // namespace

void declare_options(MayRaise, local_relopts* into, std::span<const ClassOption> options,
                     CheckOptions check) {
  init_local_reloptions(into, sizeof(StoredOptions));
  for (size_t i = 0; i < options.size(); ++i) {
    const ClassOption& option = options[i];
    if (option.type == ClassOption::Type::kReal) {
      add_local_real_reloption(into, option.name, "", option.usual, -DBL_MAX, DBL_MAX,
                               offsetof(StoredOptions, reals) + i * sizeof(double));
    } else {
      add_local_int_reloption(into, option.name, "", static_cast<int>(option.usual),
                              option.usual == 0 ? 1 : INT_MIN, INT_MAX,
                              offsetof(StoredOptions, integers) + i * sizeof(int));
    }
  }
  register_reloptions_validator(into, check);
}

Vector<NullableDatum> parameters_in(const void* given, std::span<const ClassOption> options) {
  const auto& stored = *static_cast<const StoredOptions*>(given);
  Vector<NullableDatum> parameters(call_arena());
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].type == ClassOption::Type::kReal) {
      parameters.push_back(to_datum(stored.reals[i]));
    } else if (options[i].usual != 0 || stored.integers[i] != 0) {
      parameters.push_back(to_datum(stored.integers[i]));
    }
  }
  return parameters;
}

}  // namespace sketch::pg
