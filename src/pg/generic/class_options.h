// The options of an operator class, which stand for the parameters of its type's aggregates.
#pragma once

#include "pg/generic/parameters.h"

struct local_relopts;
struct relopt_value;

namespace sketch::pg {

// Stored summaries were made with these defaults, so changing one needs a new version of the pages.
struct ClassOption {
  enum class Type { kInteger, kReal };

  const char* name;
  Type type;
  // With 0, the parameter is left out unless it is given.
  double usual;
};

using CheckOptions = void (*)(void* given, relopt_value* values, int count);

void declare_options(MayRaise, local_relopts* into, std::span<const ClassOption> options,
                     CheckOptions check);

// The parameters in the order of the options.
Vector<NullableDatum> parameters_in(const void* given, std::span<const ClassOption> options);

}  // namespace sketch::pg
