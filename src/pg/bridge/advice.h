// The hints that name SQL functions, drivers or other extensions.
#pragma once

#include "core/base/error.h"

namespace sketch::pg {

// Gives the error the hint that puts its remedy in words. One with no remedy keeps its own hint.
Error with_advice(const Error& error);

}  // namespace sketch::pg
